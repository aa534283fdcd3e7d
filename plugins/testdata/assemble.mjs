// Writes cases.wat as JSON, into the file that the argument names: each case's name, module, scenario and outcome.
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "../../web/node_modules/assemblyscript/lib/binaryen.js";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const [common, ...cases] = read("cases.wat").split("\n;; case: ");

function assemble(fields, manifest) {
  const imports = /^\(import .*$/gm;
  const module = binaryen.parseText(`(module
    ${common.replace(";; imports", fields.match(imports)?.join("\n") ?? "")}
    (data (i32.const 0) ${JSON.stringify(manifest)})
    (func (export "manifest") (result i32) (call $output (call $text (i32.const 0))))
    ${fields.replace(imports, "")}
  )`);
  const { BulkMemory, BulkMemoryOpt, ReferenceTypes } = binaryen.Features;
  module.setFeatures(BulkMemory | BulkMemoryOpt | ReferenceTypes);
  return Buffer.from(module.emitBinary()).toString("base64");
}

const assembled = cases.map((text) => {
  const [name] = text.split("\n");
  const key = (key) => text.match(new RegExp(`^;; ${key}: ?(.*)`, "m"))?.[1];
  const role = text.includes('(export "share")') ? "share" : "placement";
  const module = key("module") ?? assemble(text.slice(name.length), key("manifest") ?? '{"name": "bad", "abi": 1}');
  return {
    name,
    want: key("want"),
    scenario: `${read("scenario.yaml")}plugins: {${role}: {file: bad.wasm, params: ${key("params") ?? "{}"}}}\n`,
    [module.endsWith(".wasm") ? "file" : "module"]: module,
  };
});
writeFileSync(process.argv[2], JSON.stringify(assembled));
