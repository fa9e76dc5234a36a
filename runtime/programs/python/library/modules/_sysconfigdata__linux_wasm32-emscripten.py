"""sysconfig looks for this module by `sys.platform`."""

build_time_vars = __import__("_sysconfigdata__emscripten_wasm32-emscripten").build_time_vars
