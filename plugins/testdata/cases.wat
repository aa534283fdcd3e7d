;; Modules that both hosts must treat alike. assemble.mjs cuts this file at each "case:" line.
;;
;; A case is the inside of a module. It runs on scenario.yaml, and "want:" is the error, or else the log with " | "
;; between lines. The fields up to the first case come with each, and a manifest comes with those that name none.
;; "module:" stands in for the fields, and "params:" is given to the plugin.

(import "extism:host/env" "alloc" (func $alloc (param i64) (result i64)))
(import "extism:host/env" "length" (func $length (param i64) (result i64)))
(import "extism:host/env" "store_u8" (func $store_u8 (param i64 i32)))
(import "extism:host/env" "store_u64" (func $store_u64 (param i64 i64)))
(import "extism:host/env" "output_set" (func $output_set (param i64 i64)))
(import "extism:host/env" "log_info" (func $log (param i64)))
;; imports
(memory 1)

;; Copies the bytes at an address, up to a zero, into a block of the host's.
(func $text (param $at i32) (result i64) (local $n i32) (local $block i64)
  (loop $measure
    (if (i32.load8_u (i32.add (local.get $at) (local.get $n)))
      (then (local.set $n (i32.add (local.get $n) (i32.const 1))) (br $measure))))
  (local.set $block (call $alloc (i64.extend_i32_u (local.get $n))))
  (loop $copy
    (local.set $n (i32.sub (local.get $n) (i32.const 1)))
    (call $store_u8 (i64.add (local.get $block) (i64.extend_i32_u (local.get $n))) (i32.load8_u (i32.add (local.get $at) (local.get $n))))
    (br_if $copy (local.get $n)))
  (local.get $block))

(func $output (param $block i64) (result i32)
  (call $output_set (local.get $block) (call $length (local.get $block)))
  (i32.const 0))

(func $choose (param $node i64) (result i32) (local $block i64)
  (call $store_u64 (local.tee $block (call $alloc (i64.const 24))) (i64.const 1))
  (call $store_u64 (i64.add (local.get $block) (i64.const 8)) (local.get $node))
  (call $output (local.get $block)))

;; Gives root's one child that much memory.
(func $give (param $memory f64) (result i32) (local $block i64)
  (local.set $block (call $alloc (i64.const 32)))
  (call $store_u64 (i64.add (local.get $block) (i64.const 16)) (i64.reinterpret_f64 (local.get $memory)))
  (call $output (local.get $block)))

;; Logs the low 32 bits of a number in hexadecimal.
(func $show (param $n i32) (local $i i32)
  (loop $digit
    (i32.store8 (i32.sub (i32.const 907) (local.get $i))
      (i32.load8_u offset=920 (i32.and (i32.shr_u (local.get $n) (i32.shl (local.get $i) (i32.const 2))) (i32.const 15))))
    (br_if $digit (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (i32.const 8))))
  (call $log (call $text (i32.const 900))))
(data (i32.const 920) "0123456789abcdef")

;; case: an endless loop
;; want: plugin bad failed in place at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func (export "place") (result i32) (loop $again (br $again)) (i32.const 0))

;; case: an endless loop of divisions
;; want: plugin bad failed in share at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func (export "share") (result i32) (local $x f64)
  (loop $again (local.set $x (f64.sqrt (f64.div (f64.const 3) (f64.add (local.get $x) (f64.const 1))))) (br $again))
  (i32.const 0))

;; case: an endless loop of host calls
;; want: plugin bad failed in pick at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func (export "pick") (result i32) (loop $again (drop (call $length (i64.const 8))) (br $again)) (i32.const 0))

;; case: recursion without a loop
;; want: plugin bad failed in place at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func $twice (param $depth i32)
  (if (local.get $depth)
    (then (call $twice (i32.sub (local.get $depth) (i32.const 1))) (call $twice (i32.sub (local.get $depth) (i32.const 1))))))
(func (export "place") (result i32) (call $twice (i32.const 60)) (i32.const 0))

;; case: a stack overflow
;; want: plugin bad failed in place at 0s: it overflowed its stack
(func $deeper (export "place") (result i32) (i32.add (call $deeper) (i32.const 1)))

;; case: a stack overflow through a table
;; want: plugin bad failed in place at 0s: it overflowed its stack
(table 1 funcref)
(elem (i32.const 0) $deeper)
(func $deeper (export "place") (result i32) (call_indirect (result i32) (i32.const 0)))

;; case: a hang in the start function
;; want: plugin bad.wasm failed in its start function: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(start $hang)
(func $hang (loop $again (br $again)))
(func (export "place") (result i32) (i32.const 0))

;; case: a hang in _initialize
;; want: plugin bad.wasm failed in _initialize: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func (export "_initialize") (loop $again (br $again)))
(func (export "place") (result i32) (i32.const 0))

;; case: a loop of huge fills
;; want: plugin bad failed in place at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func (export "place") (result i32)
  (drop (memory.grow (i32.const 1000)))
  (loop $again (memory.fill (i32.const 0) (i32.const 7) (i32.const 65000000)) (br $again))
  (i32.const 0))

;; case: a loop of huge copies
;; want: plugin bad failed in place at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(func (export "place") (result i32)
  (drop (memory.grow (i32.const 1000)))
  (loop $again (memory.copy (i32.const 1) (i32.const 0) (i32.const 65000000)) (br $again))
  (i32.const 0))

;; case: a loop of table fills
;; want: plugin bad failed in place at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
(table $t 100000 funcref)
(elem declare func $fill)
(func $fill (export "place") (result i32)
  (loop $again (table.fill $t (i32.const 0) (ref.func $fill) (i32.const 100000)) (br $again))
  (i32.const 0))

;; case: memory growth
;; want: plugin bad failed in place at 0s: it ran out of memory: the limit is 256 MiB, unless the module declares less
(func (export "place") (result i32) (loop $again (drop (memory.grow (i32.const 1))) (br $again)) (i32.const 0))

;; case: table growth
;; want: plugin bad failed in place at 0s: it grew a table past its limit
(table $t 1 funcref)
(func (export "place") (result i32) (loop $again (drop (table.grow $t (ref.null func) (i32.const 1000))) (br $again)) (i32.const 0))

;; case: a flood of logs
;; want: plugin bad failed in place at 0s: it logged or printed more than 256 KiB in one call
(func (export "place") (result i32) (loop $again (call $log (i64.const 0)) (br $again)) (i32.const 0))

;; case: a flood of printing
;; want: plugin bad failed in place at 0s: it logged or printed more than 256 KiB in one call
(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
(data (i32.const 200) "\00\10\00\00\00\10\00\00")
(func (export "place") (result i32)
  (loop $again (drop (call $write (i32.const 1) (i32.const 200) (i32.const 1) (i32.const 208))) (br $again))
  (i32.const 0))

;; case: a huge output
;; want: plugin bad failed in place at 0s: its output is over 4 MiB
(func (export "place") (result i32) (call $output (call $alloc (i64.const 5000000))))

;; case: a flood of host allocations
;; want: plugin bad failed in place at 0s: it allocated more than 32 MiB of the host's memory in one call
(func (export "place") (result i32) (loop $again (drop (call $alloc (i64.const 1))) (br $again)) (i32.const 0))

;; case: one huge host allocation
;; want: plugin bad failed in place at 0s: it allocated more than 32 MiB of the host's memory in one call
(func (export "place") (result i32) (call $output (call $alloc (i64.const -1))))

;; case: a flood of variables
;; want: plugin bad failed in place at 0s: its variables hold more than 1 MiB
(import "extism:host/env" "var_set" (func $set (param i64 i64)))
(func (export "place") (result i32) (local $key i64)
  (loop $again
    (call $store_u64 (local.tee $key (call $alloc (i64.const 8))) (local.get $key))
    (call $set (local.get $key) (local.get $key))
    (br $again))
  (i32.const 0))

;; case: an address outside the host's memory
;; want: plugin bad failed in place at 0s: it gave store_u64 an address that is out of bounds
(func (export "place") (result i32) (call $store_u64 (i64.const -4) (i64.const 0)) (i32.const 0))

;; case: an address outside its own memory
;; want: plugin bad failed in place at 0s: it gave random_get an address that is out of bounds
(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
(func (export "place") (result i32) (call $random (i32.const -2) (i32.const 4)))

;; case: unreachable
;; want: plugin bad failed in place at 0s: it trapped: it reached an unreachable instruction
(func (export "place") (result i32) (unreachable))

;; case: a division by zero
;; want: plugin bad failed in place at 0s: it trapped: it divided by zero
(func (export "place") (result i32) (i32.rem_s (i32.const 1) (i32.load (i32.const 800))))

;; case: a load out of bounds
;; want: plugin bad failed in place at 0s: it trapped: it reached outside its memory
(func (export "place") (result i32) (i32.load (i32.const 65534)))

;; case: a conversion of NaN
;; want: plugin bad failed in place at 0s: it trapped: a result does not fit in an integer
(func (export "place") (result i32) (i32.trunc_f64_s (f64.const nan)))

;; case: a quotient that is too large
;; want: plugin bad failed in place at 0s: it trapped: a result does not fit in an integer
(func (export "place") (result i32) (i32.div_s (i32.const 0x80000000) (i32.const -1)))

;; case: a call of an entry of another type
;; want: plugin bad failed in place at 0s: it trapped: it used a table entry that is missing or of the wrong type
(table 1 funcref)
(elem (i32.const 0) $show)
(func (export "place") (result i32) (call_indirect (result i32) (i32.const 0)))

;; case: a call beyond the table
;; want: plugin bad failed in place at 0s: it trapped: it used a table entry that is missing or of the wrong type
(table 1 funcref)
(func (export "place") (result i32) (call_indirect (result i32) (i32.const 1)))

;; case: a call of an empty entry
;; want: plugin bad failed in place at 0s: it trapped: it used a table entry that is missing or of the wrong type
(table 1 funcref)
(func (export "place") (result i32) (call_indirect (result i32) (i32.const 0)))

;; case: an exit
;; want: plugin bad failed in place at 0s: it exited with status 3
(import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
(func (export "place") (result i32) (call $exit (i32.const 3)) (i32.const 0))

;; case: an error of its own, with a terminal's escape in it
;; want: plugin bad failed in place at 0s: no [2Jroom
(import "extism:host/env" "error_set" (func $error (param i64)))
(data (i32.const 200) "no\1b[2Jroom")
(func (export "place") (result i32) (call $error (call $text (i32.const 200))) (i32.const 1))

;; case: a bare status
;; want: plugin bad failed in place at 0s: it returned status -7
(func (export "place") (result i32) (i32.const -7))

;; case: HTTP
;; want: plugin bad failed in place at 0s: it tried to use the network (http_request), which plugins may not
(import "extism:host/env" "http_request" (func $http (param i64 i64) (result i64)))
(func (export "place") (result i32) (call $output (call $http (i64.const 0) (i64.const 0))))

;; case: a socket
;; want: plugin bad failed in place at 0s: it tried to use the network (sock_shutdown), which plugins may not
(import "wasi_snapshot_preview1" "sock_shutdown" (func $shut (param i32 i32) (result i32)))
(func (export "place") (result i32) (call $shut (i32.const 4) (i32.const 0)))

;; case: a file
;; want: plugin bad failed in place at 0s: it tried to use a file (path_unlink_file), which plugins may not
(import "wasi_snapshot_preview1" "path_unlink_file" (func $unlink (param i32 i32 i32) (result i32)))
(func (export "place") (result i32) (call $unlink (i32.const 3) (i32.const 0) (i32.const 0)))

;; case: an unknown import
;; want: plugin bad.wasm cannot be loaded: it imports "now" from "extism:host/user", which is not provided
(import "extism:host/user" "now" (func $now (result i32)))
(func (export "place") (result i32) (call $now))

;; case: an import of the wrong type
;; want: plugin bad.wasm cannot be loaded: it imports input_length with the wrong type
(import "extism:host/env" "input_length" (func $size (result i32)))
(func (export "place") (result i32) (call $size))

;; case: an import of the meter's
;; want: plugin bad.wasm cannot be loaded: it imports "refuel" from "fairground", which is not provided
(import "fairground" "refuel" (func $refuel))
(func (export "place") (result i32) (call $refuel) (i32.const 0))

;; case: no manifest
;; want: plugin bad.wasm cannot be loaded: it does not export manifest
;; module: AGFzbQEAAAA=

;; case: no hook
;; want: plugin bad.wasm failed in manifest: it has none of the hooks place, pick and share

;; case: a hook that is listed and missing
;; want: plugin bad.wasm failed in manifest: it lists the hook "share", and exports no hook of that name
;; manifest: {"name": "bad", "abi": 1, "hooks": ["share"]}
(func (export "place") (result i32) (i32.const 0))

;; case: a hook of the wrong type
;; want: plugin bad.wasm cannot be loaded: its export place must take nothing and return an i32
(func (export "place") (param i32) (result i32) (i32.const 0))

;; case: a wrong ABI version
;; want: plugin bad.wasm failed in manifest: it is written for version 2 of the ABI, and this release speaks version 1
;; manifest: {"name": "bad", "abi": 2}
(func (export "place") (result i32) (i32.const 0))

;; case: a manifest that is no JSON
;; want: plugin bad.wasm failed in manifest: its answer must be JSON of at most 64 KiB, such as {"name": "mine", "abi": 1}
;; manifest: name: bad
(func (export "place") (result i32) (i32.const 0))

;; case: an unknown parameter
;; want: plugin bad.wasm has no parameter "hwo"; it takes how
;; manifest: {"name": "bad", "abi": 1, "params": [{"name": "how"}]}
;; params: {hwo: x}
(func (export "place") (result i32) (i32.const 0))

;; case: a truncated module
;; want: plugin bad.wasm cannot be loaded: it is cut short
;; module: AGFzbQEAAAABBQFgAA==

;; case: a file that is no module
;; want: plugin bad.wasm cannot be loaded: it is not a WebAssembly module
;; module: cGFja2FnZSBtYWluCg==

;; case: an empty file
;; want: plugin bad.wasm cannot be loaded: it is not a WebAssembly module
;; module:

;; case: a function that returns the wrong type
;; want: plugin bad.wasm cannot be loaded: it is not valid WebAssembly
;; module: AGFzbQEAAAABBQFgAAF/AwIBAAcMAQhtYW5pZmVzdAAACgYBBABCAAs=

;; case: data outside its memory
;; want: plugin bad.wasm cannot be loaded: it is not valid WebAssembly
(data (i32.const 70000) "x")
(func (export "place") (result i32) (i32.const 0))

;; case: SIMD
;; want: plugin bad.wasm cannot be loaded: it uses the instruction 0xfd; plugins may use WebAssembly 2.0 without SIMD
(func (export "place") (result i32) (i32x4.extract_lane 0 (i32x4.splat (i32.const 0))))

;; case: no answer
;; want: plugin bad failed in place at 0s: its answer cannot be read: it ends too soon
(func (export "place") (result i32) (i32.const 0))

;; case: a node that does not exist
;; want: plugin bad failed in place at 0s: it chose node 4294967296, and there is no node with that ID
(func (export "place") (result i32) (call $choose (i64.const 4294967296)))

;; case: a node that is too small
;; want: plugin bad failed in place at 0s: it chose small, which is not among the legal nodes
(func (export "place") (result i32) (call $choose (i64.const 1)))

;; case: an ask that was not offered
;; want: plugin bad failed in pick at 0s: it chose ask 1, and the last one offered is 0
(func (export "pick") (result i32) (call $choose (i64.const 1)))

;; case: a share that is NaN
;; want: plugin bad failed in share at 0s: it gave root.default a share of NaN in memory
(func (export "share") (result i32) (call $give (f64.const nan)))

;; case: a negative share
;; want: plugin bad failed in share at 0s: it gave root.default a share of -1 in memory
(func (export "share") (result i32) (call $give (f64.const -1)))

;; case: more shares than there is
;; want: plugin bad failed in share at 0s: it shared out 9300 of memory under root, which has only 9216
(func (export "share") (result i32) (call $give (f64.const 9300)))

;; case: a loop in Go
;; want: plugin misbehave failed in place at 0s: it ran out of fuel: a call may use 400000000; is there a loop or a recursion that does not end?
;; module: misbehave.wasm
;; params: {how: loop}

;; case: a recursion in Go
;; want: plugin misbehave failed in place at 0s: it overflowed its stack
;; module: misbehave.wasm
;; params: {how: recurse}

;; case: memory growth in Go
;; want: plugin misbehave failed in place at 0s: it ran out of memory: the limit is 256 MiB, unless the module declares less
;; module: misbehave.wasm
;; params: {how: hoard}

;; case: a panic in Go
;; want: plugin misbehave failed in place at 0s: it panicked: runtime error: index out of range [7] with length 2
;; module: misbehave.wasm
;; params: {how: index}

;; case: a file in Go
;; want: plugin misbehave failed in place at 0s: it tried to use a file (path_open), which plugins may not
;; module: misbehave.wasm
;; params: {how: file}

;; case: HTTP in Go
;; want: plugin misbehave failed in place at 0s: it tried to use the network (http_request), which plugins may not
;; module: misbehave.wasm
;; params: {how: http}

;; case: a flood of logs in Go
;; want: plugin misbehave failed in place at 0s: it logged or printed more than 256 KiB in one call
;; module: misbehave.wasm
;; params: {how: log}

;; case: a score that is NaN in Go
;; want: plugin misbehave failed in place at 0s: its score for large is NaN
;; module: misbehave.wasm

;; case: no fault: variables, parameters and blocks
;; want: café | café | 00000000 | 00000005 | 00000000
;; manifest: {"name": "fine", "abi": 1, "params": [{"name": "word"}]}
;; params: {word: café}
(import "extism:host/env" "config_get" (func $config (param i64) (result i64)))
(import "extism:host/env" "var_get" (func $get (param i64) (result i64)))
(import "extism:host/env" "var_set" (func $set (param i64 i64)))
(import "extism:host/env" "free" (func $free (param i64)))
(data (i32.const 200) "word")
(func (export "_initialize") (call $set (call $text (i32.const 200)) (call $config (call $text (i32.const 200)))))
(func (export "place") (result i32) (local $value i64)
  (call $log (call $config (call $text (i32.const 200))))
  (call $log (local.tee $value (call $get (call $text (i32.const 200)))))
  (call $set (call $text (i32.const 200)) (i64.const 0))
  (call $show (i32.wrap_i64 (call $get (call $text (i32.const 200)))))
  (call $show (i32.wrap_i64 (call $length (local.get $value))))
  (call $free (local.get $value))
  (call $show (i32.wrap_i64 (call $length (local.get $value))))
  (call $choose (i64.const 0)))

;; case: no fault: the clock, a sleep, randomness and printing
;; want: 000003e8 | 001007d0 | fdebc9f3 | one | two
(import "wasi_snapshot_preview1" "clock_time_get" (func $clock (param i32 i64 i32) (result i32)))
(import "wasi_snapshot_preview1" "poll_oneoff" (func $poll (param i32 i32 i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "random_get" (func $random (param i32 i32) (result i32)))
(import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
(data (i32.const 200) "\d8\00\00\00\02\00\00\00\da\00\00\00\06\00\00\00one\ntwo\n")
(func $showClock (drop (call $clock (i32.const 1) (i64.const 0) (i32.const 400))) (call $show (i32.load (i32.const 400))))
(func (export "place") (result i32)
  (call $showClock)
  (i64.store (i32.const 324) (i64.const 0x100000))
  (drop (call $poll (i32.const 300) (i32.const 400) (i32.const 1) (i32.const 440)))
  (call $showClock)
  (drop (call $random (i32.const 400) (i32.const 4)))
  (call $show (i32.load (i32.const 400)))
  (drop (call $write (i32.const 1) (i32.const 200) (i32.const 2) (i32.const 440)))
  (call $choose (i64.const 0)))

;; case: no fault: the deepest recursion that is allowed fits in every engine's stack
;; want: 00000fa0
(func $down (param $n i32) (result i32)
  (if (result i32) (local.get $n)
    (then (i32.add (call $down (i32.sub (local.get $n) (i32.const 1))) (i32.const 1)))
    (else (i32.const 0))))
(func (export "place") (result i32) (call $show (call $down (i32.const 4000))) (call $choose (i64.const 0)))
