from _sandbox.children import fork_exec as _fork_exec
