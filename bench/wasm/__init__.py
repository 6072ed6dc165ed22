"""WebAssembly bots, beside native code and Python bots. Run it as `python -m bench.wasm`."""
