import _sandbox.startup
