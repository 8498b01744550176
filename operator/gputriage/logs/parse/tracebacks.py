"""Follows the Python tracebacks of one process, line by line."""

from collections import deque
from enum import Enum, auto
from typing import NamedTuple

from gputriage import lazy_re
from gputriage.logs.parse.lines import is_exception, opens_a_sample

_FRAME = lazy_re.compile(r'File "[^"]{1,1000}", line \d')
# Rich draws its tracebacks in a box, and IPython names a cell.
_RICH_FRAME = lazy_re.compile(r"│ (\S{1,1000}):(\d{1,9}) in (\S{1,200}) {0,400}│")
_CELL = lazy_re.compile(
    r"Cell In ?\[\d{1,9}\], line \d|\S{0,200}(?:ipython-input|ipykernel)\S{1,80} in <"
)
# Python 3.9 and later give the main script's whole path.
_RELATIVE_FRAME = lazy_re.compile(r'File "(?!/|[A-Z]:|<frozen)')
_LIBRARY = lazy_re.compile(
    r'File "(?:<|[^"]{0,1000}(?:-packages|[/\\][Ll]ib[/\\]python[\d.]{1,5}|/bin)[/\\])'
)
_LAUNCHER = lazy_re.compile(r"torch/distributed/(?:run\.py|launch|elastic/(?:agent|rendezvous))")
# Where the interpreter begins. An exception that gets back there ends the program.
_MODULE_ENTRY = "in _run_module_as_main"
_ENTRIES = ("in <module>", _MODULE_ENTRY)
_SCRIPT = lazy_re.compile(r'File "(?:[^"]{0,1000}[/\\])?([^"/\\]{1,200})", line \d+, in <module>$')
_PACKAGE_TOP = lazy_re.compile(
    r'File "[^"]{0,1000}-packages[/\\][^"]{1,1000}", line \d+, in <module>$'
)
# A package's file that is run as a script gets to work with a plain call, such as main().
_PLAIN_CALL = lazy_re.compile(r"(?:raise )?[\w.]{1,200}\(")
# multiprocessing starts a child in an interpreter of its own, and the parent can outlive it.
_CHILD_ENTRY = "in spawn_main"
# Ray's workers likewise. If one's death matters, the driver raises an error of its own.
_RAY_WORKER = lazy_re.compile(r'File "[^"]{0,1000}/ray/[^"]{0,40}/default_worker\.py"')
# Python prints these without a traceback's heading when the main script does not compile.
COMPILE_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_HANDLED = (
    "Exception ignored ",
    "Error in atexit",
    "Error in sys.excepthook",
    "--- Logging error ---",
)
# Other processes write in between, so a traceback may pause for this many lines.
PATIENCE = 12


class Part(Enum):
    OUTSIDE = auto()
    # A heading, a frame or its source line.
    INSIDE = auto()
    EXCEPTION = auto()


class Reach(Enum):
    """How far an error got. For an exception, its outermost frame shows that."""

    # An exception that reached the top of its program.
    UNCAUGHT = auto()
    # A handler printed it. The program may still have given up afterwards.
    CAUGHT = auto()
    # It ended a thread, which does not end the process.
    THREAD = auto()
    # An exception that Python ignored, that was logged as a warning, or that a sample quotes.
    IGNORED = auto()
    # An exception without the start of its traceback.
    UNKNOWN = auto()
    # The rest are plain lines: logged as an error, with no level, or as a warning or a retry.
    LOGGED = auto()
    PRINTED = auto()
    WARNED = auto()

    @property
    def is_exception(self) -> bool:
        return self not in (Reach.LOGGED, Reach.PRINTED, Reach.WARNED)


class _Interrupted(NamedTuple):
    """What was known of a traceback when another began in the middle of it."""

    reach: Reach
    frames: tuple[str, ...]
    own_frame: str
    from_launcher: bool
    has_relative_entry: bool
    awaits_first_frame: bool


class Traceback:
    def __init__(self) -> None:
        self.frames: deque[str] = deque(maxlen=3)
        # The first source line of the innermost frame.
        self.source = ""
        # The innermost frame that is in no installed package.
        self.own_frame = ""
        # The file name of the script or module that the interpreter was started with.
        self.program = ""
        # The interpreter was started with -m.
        self.is_run_as_module = False
        self.reach = Reach.UNKNOWN
        self.from_launcher = False
        # It was printed for information, and ended nothing.
        self.is_handled = False
        self.is_in_thread = False
        # The line before it said that the program would go on.
        self.is_tolerated = False
        # Its first frame has a relative path, as in a traceback that someone typed.
        self.has_relative_entry = False
        # It goes on from the exception before it.
        self.is_chained = False
        # It is a worker's, and the exception before it passed it on.
        self.is_original = False
        self.is_open = False
        self._announced = -PATIENCE
        self._last_part = -PATIENCE
        self._awaits_first_frame = False
        # Its first frame is the top level of a file in an installed package.
        self._begins_in_a_package = False
        # Some exports strip the indentation, which is all that marks a source line.
        self._is_flat = False
        # It has had its heading, and not yet its exception.
        self._awaits_exception = False
        # The latest exception's line ended in a colon, so its message is still to come.
        self._awaits_message = False
        self._interrupted: _Interrupted | None = None
        # A sample's heading was printed in the middle of the interrupted traceback.
        self._is_under_a_sample = False
        # Threads that have announced an exception and not yet printed it. Those that die together
        # shred each other's tracebacks, so only this count tells whose an exception is.
        self._dying_threads = 0

    def read(self, message: str, number: int, has_rank_prefix: bool = False) -> Part:
        """`has_rank_prefix`: PyTorch's excepthook printed the line, so nothing caught the error."""
        text = message.lstrip()
        if number - self._last_part > PATIENCE:
            self.is_open = self._awaits_exception = self._is_under_a_sample = False
            self._interrupted, self._dying_threads = None, 0
        elif self._interrupted and not self._awaits_exception and self._goes_on(message, text):
            self._resume(self._interrupted)
        if self._awaits_exception and opens_a_sample(text):
            self._is_under_a_sample = True
        awaited_first_frame = self._awaits_first_frame
        part = self._part(message, text, number)
        if has_rank_prefix and awaited_first_frame and not self._awaits_first_frame:
            self.reach = Reach.UNCAUGHT if self.reach is Reach.CAUGHT else self.reach
            self._begins_in_a_package = False
        if part is Part.EXCEPTION and self._dying_threads and self.reach is not Reach.UNCAUGHT:
            self.reach = Reach.THREAD
            self._dying_threads -= 1
        if part is not Part.OUTSIDE:
            self._last_part = number
        return part

    def announce(
        self, number: int, handled: bool = False, in_thread: bool = False, tolerated: bool = False
    ) -> None:
        """Notes what the line before a traceback says of it."""
        self.is_handled, self.is_in_thread, self.is_tolerated = handled, in_thread, tolerated
        self.is_chained, self._announced = False, number

    def _part(self, message: str, text: str, number: int) -> Part:
        if text.startswith(("During handling of the above", "The above exception was the direct")):
            self.is_chained, self._announced = True, number + PATIENCE // 2
        elif text.startswith(_HANDLED):
            self.announce(number, handled=True)
        elif text.startswith("Exception in thread") and not text.startswith('"', 20):
            self.announce(number, in_thread=True)
            self._dying_threads += text.count("Exception in thread")
        elif "Traceback (most recent call last)" in text:
            self._begin(text, number)
        elif _FRAME.match(text):
            self._read_frame(text[:1200], is_flat=text == message)
        elif rich := _RICH_FRAME.match(text):
            self._read_frame(f'File "{rich[1]}", line {rich[2]}, in {rich[3]}', is_flat=False)
        elif self.is_open and _CELL.match(text):
            self.reach, self._awaits_first_frame = Reach.UNCAUGHT, False
        elif is_exception(message, ends_traceback=self.is_open and not self._awaits_first_frame):
            if not self.is_open and number - self._announced > 1:
                self.announce(-PATIENCE)
                self._forget_frames()
            elif self.frames and text.startswith(COMPILE_ERRORS) and self.reach is Reach.UNKNOWN:
                self.reach = Reach.UNCAUGHT
            self.is_open = self._awaits_first_frame = self._awaits_exception = False
            self._awaits_message, self._is_under_a_sample = text.rstrip().endswith(":"), False
            return Part.EXCEPTION
        elif self.is_open and self._is_source(message):
            self._read_source(text[:400])
        else:
            return Part.OUTSIDE
        return Part.INSIDE

    def _begin(self, heading: str, number: int) -> None:
        if number - self._announced > 1 and not heading.startswith("Original"):
            self.announce(-PATIENCE)
        if self._awaits_exception:
            self._interrupted = _Interrupted(
                self.reach,
                tuple(self.frames),
                self.own_frame,
                self.from_launcher,
                self.has_relative_entry,
                self._awaits_first_frame,
            )
        # A sample can quote a traceback, and the next one that is printed is no part of it.
        may_be_quoted = self.has_relative_entry and not self._awaits_message
        is_close = 1 < number - self._last_part <= 4 and not may_be_quoted
        # A worker's traceback is printed as the message of the exception that passed it on.
        is_a_message = (
            self.reach is Reach.UNCAUGHT
            and not (self.is_open or self.is_chained or self.is_handled or self.is_in_thread)
            and (heading.startswith("Original") or is_close)
        )
        self._forget_frames()
        self.is_original = heading.startswith("Original")
        self.reach = Reach.UNCAUGHT if is_a_message else Reach.UNKNOWN
        self.is_open, self._announced, self._awaits_first_frame = True, -PATIENCE, not is_a_message
        self._awaits_exception = True

    @staticmethod
    def _goes_on(message: str, text: str) -> bool:
        """Whether the line can be the rest of a traceback whose heading came earlier."""
        return _FRAME.match(text) is not None or is_exception(message, ends_traceback=False)

    def _resume(self, earlier: _Interrupted) -> None:
        """Threads, and processes with no label, print their tracebacks into each other's."""
        self.announce(-PATIENCE)
        self._forget_frames()
        self.frames.extend(earlier.frames)
        self.reach, self.own_frame, self.source = earlier.reach, earlier.own_frame, ""
        self.from_launcher = earlier.from_launcher
        self.has_relative_entry = earlier.has_relative_entry
        self._awaits_first_frame = earlier.awaits_first_frame
        self.is_open = self._awaits_exception = True
        self._interrupted = None

    def _forget_frames(self) -> None:
        self.frames.clear()
        self.program, self.is_run_as_module = "", False
        self.own_frame, self.is_original, self._begins_in_a_package = "", False, False
        self.reach, self.from_launcher, self.has_relative_entry = Reach.UNKNOWN, False, False

    def _read_frame(self, frame: str, is_flat: bool) -> None:
        if self._awaits_first_frame:
            is_the_jobs_top = frame.endswith(_ENTRIES) and not _RAY_WORKER.match(frame)
            self.reach = Reach.UNCAUGHT if is_the_jobs_top else Reach.CAUGHT
            self.has_relative_entry = _RELATIVE_FRAME.match(frame) is not None
            self._begins_in_a_package = _PACKAGE_TOP.match(frame) is not None
            if self.has_relative_entry and self._is_under_a_sample:
                self.reach = Reach.IGNORED
        elif frame.endswith(_CHILD_ENTRY) and len(self.frames) == 1:
            self.reach = Reach.CAUGHT
        self.frames.append(frame)
        self.is_run_as_module |= frame.endswith(_MODULE_ENTRY)
        if not self.program and (script := _SCRIPT.match(frame)):
            self.program = script[1]
        if not _LIBRARY.match(frame):
            self.own_frame = frame
        elif "torch/distributed/" in frame and _LAUNCHER.search(frame):
            self.from_launcher = True
        self.is_open, self.source = True, ""
        self._is_flat, self._awaits_first_frame = is_flat, False

    def _read_source(self, text: str) -> None:
        if self.source:
            return
        self.source = text
        # Had an error in importing a package been uncaught, the importer's frame would come first.
        is_an_import = self._begins_in_a_package and not _PLAIN_CALL.match(text)
        if len(self.frames) == 1 and is_an_import:
            self.reach = Reach.CAUGHT

    def _is_source(self, message: str) -> bool:
        return message.startswith(("  ", "\t", "│")) or (self._is_flat and not self.source)
