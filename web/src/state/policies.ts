// Plugins' roles and parameters are kept in a scenario file, so that the command line takes them too.

import { asFailure } from "../engine/failure";
import { askSharedWorker } from "../engine/sharedWorker";
import type { Manifest } from "../generated/report";
import {
  type Bytes,
  baseName,
  fileNamed,
  type Inputs,
  isModule,
  textFile,
  textOf,
  type UserFile,
  withFiles,
  withoutFiles,
} from "./files";

const rolesFileName = "policies.json";

type Role = "placement" | "share";
type Roles = Partial<Record<Role, { file: string; params?: Record<string, string> }>>;

export const rolesFile = (plugins: Roles): UserFile =>
  textFile(rolesFileName, `${JSON.stringify({ version: 1, plugins }, undefined, 2)}\n`);

function rolesIn(inputs: Inputs): Roles {
  const file = fileNamed(inputs, rolesFileName);
  try {
    return (file && JSON.parse(textOf(file.data)).plugins) ?? {};
  } catch {
    // The run reports the error in the file.
    return {};
  }
}

/** The roles file goes last, because it overrides the other files. */
function withRoles(inputs: Inputs, roles: Roles): Inputs {
  const others = withoutFiles(inputs, ({ name }) => name === rolesFileName);
  return Object.keys(roles).length > 0 ? withFiles(others, [rolesFile(roles)]) : others;
}

export function paramsOf(inputs: Inputs, file: string): Record<string, string> | undefined {
  return Object.values(rolesIn(inputs)).find((role) => role?.file === file)?.params;
}

const rolesOf = (hooks: string[]): Role[] => [...new Set(hooks.map((hook) => (hook === "share" ? hook : "placement")))];

export function withParams(inputs: Inputs, file: string, { hooks }: Manifest, params: Record<string, string>): Inputs {
  const roles = rolesOf(hooks).map((role) => [role, { file, params }]);
  return withRoles(inputs, { ...rolesIn(inputs), ...Object.fromEntries(roles) });
}

/** Removes a module, with its roles and parameters. */
export function withoutPlugin(inputs: Inputs, file: string): Inputs {
  const kept = Object.entries(rolesIn(inputs)).filter(([, choice]) => choice?.file !== file);
  return withRoles(
    withoutFiles(inputs, ({ name }) => name === file),
    Object.fromEntries(kept),
  );
}

const manifests = new WeakMap<Bytes, Promise<Manifest>>();

export function manifestOf(module: UserFile): Promise<Manifest> {
  const manifest =
    manifests.get(module.data) ?? askSharedWorker({ inspect: module }).then(({ manifest }) => manifest as Manifest);
  manifests.set(module.data, manifest);
  return manifest;
}

/**
 * Each module replaces the modules that have the same roles, unless a scenario names them. If it replaces a file of the
 * same name, it keeps the parameters that both have.
 */
export async function withPlugins(before: Inputs, modules: UserFile[]): Promise<Inputs> {
  let inputs = before;
  for (const module of modules) {
    const manifest = await manifestOf(module);
    const roles = rolesOf(manifest.hooks);
    const params = Object.entries(paramsOf(inputs, module.name) ?? {}).filter(([name]) =>
      manifest.params?.some((param) => param.name === name),
    );
    for (const old of inputs.files.filter(isModule)) {
      const hooks = await manifestOf(old).then(
        ({ hooks }) => hooks,
        () => [],
      );
      if (!rolesOf(hooks).every((role) => roles.includes(role))) continue;
      const without = withoutPlugin(inputs, old.name);
      const missing = await askSharedWorker({ check: { ...without.options, files: without.files } }).then(
        () => [],
        (thrown) => asFailure(thrown).missing ?? [],
      );
      if (!missing.map(baseName).includes(baseName(old.name))) inputs = without;
    }
    inputs = withFiles(inputs, [module]);
    if (params.length > 0) inputs = withParams(inputs, module.name, manifest, Object.fromEntries(params));
  }
  return inputs;
}
