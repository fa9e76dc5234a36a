from _sandbox.kernel import call as _call

# CPython 3.14.2 declares this type's tp_clear wrongly, so collecting a cycle through one would crash WebAssembly.
_call("dropClear", id(methodcaller))
del _call
