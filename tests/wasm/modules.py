"""Small modules, written in WebAssembly's text form."""

from wasmtime import wat2wasm

from referee.bots.limits import Limits
from worker.runtimes.registry import unpack
from worker.runtimes.wasm.wasi import PARAMETERS


def _import(name):
    parameters = " ".join("i32" if kind == "i" else "i64" for kind in PARAMETERS[name])
    result = "" if name == "proc_exit" else "(result i32)"
    return (
        f'(import "wasi_snapshot_preview1" "{name}" (func ${name} (param {parameters}) {result}))'
    )


def module(code="(call $say)", text=r"move #0\n", more=""):
    """Runs `code` after each question. $say prints `text`, and $open opens a file so named."""
    size = len(text.replace(r"\n", "n"))
    return wat2wasm(f"""(module
      {" ".join(map(_import, PARAMETERS))}
      (memory (export "memory") 2)
      (data (i32.const 1000) "{text}")
      (func $transfer (param $at i32) (param $size i32)
        (i32.store (i32.const 0) (local.get $at)) (i32.store (i32.const 4) (local.get $size)))
      (func $print (param $at i32) (param $size i32)
        (call $transfer (local.get $at) (local.get $size))
        (drop (call $fd_write (i32.const 1) (i32.const 0) (i32.const 1) (i32.const 8))))
      (func $say (call $print (i32.const 1000) (i32.const {size})))
      (func $echo (call $print (i32.const 2000) (i32.load (i32.const 8))))
      (func $open (param $how i32) (result i32)
        (call $path_open (i32.const 3) (i32.const 0) (i32.const 1000) (i32.const {size})
          (local.get $how) (i64.const 2) (i64.const 0) (i32.const 0) (i32.const 12)))
      (func $play {code})
      {more}
      (func (export "_start") (loop
        (call $transfer (i32.const 2000) (i32.const 100000))
        (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
        (call $play) (br 0))))""")


def program(data, name="bot.wasm"):
    return unpack(name, bytes(data), Limits())
