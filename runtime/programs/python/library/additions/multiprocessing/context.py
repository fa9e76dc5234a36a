# The other ways to start a process need fork.
_default_context._default_context = _concrete_contexts["spawn"]
del _concrete_contexts["fork"], _concrete_contexts["forkserver"]
