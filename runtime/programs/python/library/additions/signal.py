from _sandbox import signals as _signals
from _sandbox.signals import alarm, pause, setitimer

_signal.signal = _signals.signal
