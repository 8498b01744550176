"""Turns one line into a readout. Lines about anything but training give none."""

import re
from collections.abc import Iterable, Iterator

from gputriage import lazy_re
from gputriage.logs.parse.steps import fields
from gputriage.logs.parse.steps.fields import INTEGER
from gputriage.logs.parse.steps.readout import Layout, Readout
from gputriage.logs.streams.labels import clean_line

_ELAPSED = r"((?:\d{1,4}:)?\d\d:\d\d)"
_TQDM = lazy_re.compile(rf"[|%] {{0,8}}(\d{{1,12}})/(\d{{1,12}}) \[{_ELAPSED}")
_TQDM_ENDLESS = lazy_re.compile(rf"(?<![\d.])(\d{{1,12}})(?:it|/\?)() \[{_ELAPSED}")
_RICH = lazy_re.compile(rf" (\d{{1,12}})/(?:(\d{{1,12}})|--) {{1,12}}{_ELAPSED} •")
_WRAP_INDENT, _MOST_WRAPS = " " * 20, 20
_RATE = lazy_re.compile(r"(?<![\d.])(\d{1,9}\.\d\d) ?(?:(s/)[a-z]{2,8}|(?:it|batch|steps?|iter)/s)")
_BAR_BODY = lazy_re.compile(r"\d{1,3}%[| ]|\||[━╸╺]")
_LOGGER_PREFIX = lazy_re.compile(r".*(?:\]| - )")
_TRAINING_LABEL = lazy_re.compile(r"(?<![a-z])(?:train|epoch|steps?\b|iter|fine-?tun|pretrain)")
_OTHER_LABEL = lazy_re.compile(
    r"(?<![a-z])(?:val(?:id|\b)|eval|test|sanity|predict|infer|sampl|generat|rollout|(?:down|up)?load"
    r"|fetch|map\b|filter|tokeniz|pack|extract|convert|process|preprocess|pars|apply|adding|truncat"
    r"|format|sav|writ|cach|captur|scan|resolv|build|comput|finding|skip|dataset|split)"
)
_KERAS = lazy_re.compile(r" {0,12}(\d{1,9})/(\d{1,9}|unknown) (?:\[[=>.]{5,60}\] |━{5,60} |- )")
_KERAS_STEP_TIME = lazy_re.compile(r" (\d{1,9})(s|ms|us)/step")
_HEADING = lazy_re.compile(r"[-=* ]{0,40}epoch:? (\d{1,9})(?: ?/ ?(\d{1,9}))?[-=*: ]{0,40}")
_AFTER_EPOCH = lazy_re.compile(rf"\]?[ :,]{{0,4}}\[? {{0,12}}({INTEGER}) ?/ {{0,12}}({INTEGER})")
_HELD_OUT = lazy_re.compile(
    rf"(?<![\w/.-])(?:{'|'.join(sorted(fields.HELD_OUT))})"
    r"(?![\w/-]|\.\w|[ :=]{1,2}\d+\.| (?:acc|loss)\w{0,8}[ :=]{1,4}\d)"
)
_HELD_OUT_FIELD = lazy_re.compile(
    r"""(?:split|mode|phase|stage)['"]?[:=] ?['"]?(?:val|eval|test|dev)"""
)
# Summaries of a whole run, settings, and checkpoints that are named after their loss.
_NOT_PROGRESS = ("namespace(", "......", "arguments(", ".ckpt")
# Experiment trackers repeat the last figures as the process exits, even after a crash.
_TRACKER = lazy_re.compile(r"wandb:|swanlab:|comet info:|\[neptune\]|clearml ")
_LONGEST_LABEL = 200
# A model's input or output can hold any text.
_SAMPLE_LABELS = (
    *("sample", "prompt", "completion", "response", "generated", "generation", "output", "text"),
    *("answer", "question", "prediction", "user", "assistant"),
)
_SAMPLE_LABEL = lazy_re.compile(
    rf"""(?:^|[-\]:|>] |[{{\[])['"]?(?:(?:generated|decoded|model|sample) )?"""
    rf"""(?:{"|".join(_SAMPLE_LABELS)})(?: #?\d{{1,6}})?['"]?$"""
)
# The end of a label that text follows, where a figure's name is followed by a number.
_LABEL_END = lazy_re.compile(r"[:\]] (?! {0,20}[-\d.e+]{1,20}(?:[ ,|]|$))")
_NOISY = ("reward", "actor/", "policy", "ppo", "'kl'", "episode", "d_loss", "loss_d", "disc")
_PREFERENCE = "rewards/chosen"
_TIMESTAMP = lazy_re.compile(r"\d\d[-/]?(\d\d)[T _](\d\d):(\d\d):(\d\d)")
_SWIFT_ELAPSED = lazy_re.compile(
    r"elapsed_time': '(?:(\d{1,4})d )?(?:(\d\d?)h )?(?:(\d\d?)m )?(\d\d?)s"
)
_STEP_LINE = lazy_re.compile(
    r"(?:^|[-\]:|] )\[?(?:global |train(?:ing)? )?(?:step|iter(?:ation)?)[ :=]{1,12}\d"
)
# A step with no figures: Lightning's line at a checkpoint, or a script's "running step 1/10".
_ANNOUNCED_STEP = lazy_re.compile(
    r"epoch (?P<epoch>\d{1,9}), global step \d{1,12}: "
    r"|(?:running|training|starting|finished|completed) (?:train(?:ing)? )?step \d{1,12} ?/ ?\d{1,12}\.{0,3}$"
)
_PLAN = lazy_re.compile(
    rf"total[ _](?:(?:optimization|training|train|number of)[ _])?steps[ :=]{{1,4}}({INTEGER})(?![\d.]?\d)"
)
# Lines in a trainer's own shorthand: a sign of it, and how to put it in the usual words.
_SHORTHANDS = (
    # MLPerf puts a figure's name under "key".
    (":::mllog", lazy_re.compile(r'"key": ("\w{1,60}"), "value":'), r"\1:"),
    # llm.c's log file.
    (" trl:", lazy_re.compile(r"^s:(\d{1,12}) trl:"), r"step \1 loss "),
    # MaxText.
    ("completed step", lazy_re.compile(r", seconds: "), ", step_time: "),
)
# Ultralytics labels its bar with the epoch and the GPU memory in use.
_ULTRALYTICS_LABEL = lazy_re.compile(r"(\d{1,9})/(\d{1,9}) {1,12}[\d.]{1,8}g ")
# MMEngine's estimate is for the whole run. Other trainers' "eta" is for the epoch.
_MMENGINE_ETA = lazy_re.compile(
    r"eta: (?:(\d{1,4}) days?, )?(\d{1,2}):(\d\d):(\d\d),? +time: \S+ +data_time"
)
_BUILD_STEP = lazy_re.compile(r"step \d{1,3}/\d{1,3} ?: ")


def with_wrapped_bars_joined(lines: Iterable[str]) -> list[str]:
    """Lightning's rich bar wraps its figures onto further lines, in a column at the right."""
    joined: list[str] = []
    wraps = 0
    for line in lines:
        if wraps and (text := clean_line(line)).startswith(_WRAP_INDENT):
            joined[-1] = f"{joined[-1].rstrip()} {text.strip()}"
            wraps -= 1
        else:
            joined.append(line)
            wraps = _MOST_WRAPS if "•" in line else 0
    return joined


def readouts_in(raw: str, *, with_pace: bool = True) -> Iterator[Readout]:
    """Without `with_pace`, a line that has a loss gives only its step, epoch and loss, in half the time."""
    line = clean_line(raw).replace("\b", "").strip()
    # A bar ends in no newline, so whatever is printed next shares its line.
    bar = _TQDM.search(line) if "%" in line else None
    end = line.find("]", bar.end()) + 1 if bar else 0
    for part in (line[:end], clean_line(line[end:]).strip()) if 0 < end < len(line) else (line,):
        if readout := _read(part, with_pace):
            if with_pace and readout.clock is None and (stamp := _TIMESTAMP.search(raw, 0, 100)):
                readout.clock = _seconds(*stamp.groups())
            yield readout


def _read(line: str, with_pace: bool) -> Readout | None:
    text = line.lower()
    if bar := _find_bar(text):
        return _bar(line, text, bar)
    if keras := _KERAS.match(text):
        return _keras(line, text, keras)
    if heading := _HEADING.fullmatch(text):
        return Readout(Layout.EPOCH, line, epoch=heading[1], epochs=int(heading[2] or 0) or None)
    if "overflow" in text and (scale := _scale_after_overflow(text)) is not None:
        return Readout(Layout.OVERFLOW, line, loss_scale=scale)
    if _TRACKER.search(text, 0, _LONGEST_LABEL):
        return None
    if "train_runtime" in text:
        return Readout(Layout.SUMMARY, line)
    if announced := _announced_step(line, text):
        return announced
    if "total" in text and (plan := _PLAN.search(text)) and "loss" not in text:
        return Readout(Layout.PLAN, line, total=fields.integer(plan[1]))
    if any(sign in text for sign in _NOT_PROGRESS):
        return None
    for sign, shorthand, words in _SHORTHANDS:
        if sign in text:
            text = shorthand.sub(words, text)
    return _metrics(line, text, with_pace)


def _announced_step(line: str, text: str) -> Readout | None:
    if "global step " not in text and not ("step " in text and "/" in text[-16:]):
        return None
    announced = _ANNOUNCED_STEP.search(text)
    # Lightning quotes the name of the metric that it monitors, which is not the step's loss.
    if not announced or fields.training_loss(text.partition("'")[0]):
        return None
    step, total = fields.step_and_total(text)
    return Readout(Layout.METRICS, line, step, total, is_global=True, epoch=announced["epoch"])


def _find_bar(text: str) -> re.Match[str] | None:
    if "•" in text:
        return _RICH.search(text)
    if " [" not in text:
        return None
    if "it [" in text or "/? [" in text:
        return _TQDM_ENDLESS.search(text)
    return _TQDM.search(text)


def _bar(line: str, text: str, bar: re.Match[str]) -> Readout | None:
    body = _BAR_BODY.search(text, 0, bar.end())
    label = text[: body.start() if body else bar.start()].strip(" :")
    if (prefix := _LOGGER_PREFIX.match(label)) and "epoch" not in label and "loss" not in label:
        label = label[prefix.end() :]
    loss = fields.training_loss(text)
    if _OTHER_LABEL.search(label.partition("loss")[0]):
        return None
    ultralytics = _ULTRALYTICS_LABEL.match(label)
    named = bool(loss or ultralytics or _TRAINING_LABEL.search(label))
    rate = _RATE.search(text, bar.end())
    if not named and (label or not rate):
        return None
    readout = Readout(Layout.BAR if named else Layout.UNNAMED_BAR, line)
    if named:
        _fill(readout, text, loss)
    if ultralytics:
        readout.epoch, readout.epochs = ultralytics[1], int(ultralytics[2])
    readout.epochs_is_the_last = bool(ultralytics) or bar.re is _RICH
    step = fields.global_step(text)
    readout.step = int(bar[1]) if step is None else step
    readout.total = int(bar[2]) if bar[2] else None
    readout.is_global = step is not None
    readout.clock = _seconds(*bar[3].split(":"))
    if rate and (value := fields.positive(float(rate[1]))):
        readout.seconds = value if rate[2] else 1 / value
    elif named:
        readout.seconds = fields.step_seconds(text)
    return readout


def _keras(line: str, text: str, bar: re.Match[str]) -> Readout | None:
    if not (loss := fields.training_loss(text)):
        return None
    total = int(bar[2]) if bar[2].isdecimal() else None
    readout = Readout(Layout.KERAS, line, step=int(bar[1]), total=total)
    _fill(readout, text, loss)
    if time := _KERAS_STEP_TIME.search(text):
        readout.seconds = fields.positive(int(time[1]) / {"s": 1, "ms": 1e3, "us": 1e6}[time[2]])
    return readout


def _scale_after_overflow(text: str) -> float | None:
    if "skipping" not in text and "detected" not in text:
        return None
    scale = fields.number(fields.NEW_LOSS_SCALE, text)
    return fields.number(fields.LOSS_SCALE, text) if scale is None else scale


def _metrics(line: str, text: str, with_pace: bool) -> Readout | None:
    loss = fields.training_loss(text)
    if _is_held_out(text, loss) or _is_a_sample(text, loss):
        return None
    readout = Readout(Layout.METRICS, line)
    readout.step, readout.total = _step(text)
    if readout.step is None and not loss:
        return None
    if "time per iteration" in text:
        readout.layout = Layout.MEGATRON
        # An auxiliary loss can outlive the main one, and must not stand in for it.
        if (
            loss
            and not loss.is_main
            and any(aux in loss.name for aux in ("balanc", "z_", "mtp", "aux"))
        ):
            loss = None
    elif loss and "mfu" in text and float(loss.value) == -1:
        loss = None  # torchtitan's stand-in on the pipeline stages that compute no loss.
    if loss and not with_pace:
        readout.loss = loss.value
        readout.epoch = epoch[1] if (epoch := fields.EPOCH.search(text)) else None
        return readout
    _fill(readout, text, loss)
    if readout.layout is Layout.MEGATRON:
        readout.skipped = int(fields.positive(fields.number(fields.SKIPPED, text)) or 0)
        readout.nan_iterations = int(
            fields.positive(fields.number(fields.NAN_ITERATIONS, text)) or 0
        )
        readout.loss_scale = fields.number(fields.LOSS_SCALE, text)
    readout.seconds = fields.step_seconds(text)
    # HF Trainer's tokens a second are a mean over the run, which a resume inflates.
    if not readout.seconds and "train_tokens_per_second" not in text:
        readout.throughput = fields.throughput(text)
    if "skipped=" in text:
        readout.skipped_so_far = fields.number(fields.SKIPPED_SO_FAR, text)
    readout.batch_size = fields.positive(fields.number(fields.BATCH_SIZE, text))
    if elapsed := _SWIFT_ELAPSED.search(text):
        readout.clock = _seconds(*elapsed.groups("0"))
    if "data_time" in text and (eta := _MMENGINE_ETA.search(text)):
        readout.seconds_left = _seconds(*eta.groups("0"))
    readout.is_global = readout.layout is Layout.MEGATRON or fields.counts_from_the_start(text)
    return readout if loss or _is_a_training_step(readout, text) else None


def _is_held_out(text: str, loss: fields.Loss | None) -> bool:
    if not ("val" in text or "test" in text or "dev" in text) or (loss and "train" in loss.name):
        return False
    return bool(_HELD_OUT.search(text, 0, loss.at if loss else 200) or _HELD_OUT_FIELD.search(text))


def _is_a_sample(text: str, loss: fields.Loss | None) -> bool:
    reach = min(loss.at, _LONGEST_LABEL) if loss else _LONGEST_LABEL
    for end in _LABEL_END.finditer(text, 0, reach):
        if _SAMPLE_LABEL.search(text, max(0, end.start() - 40), end.start()):
            return True
    return False


def _step(text: str) -> tuple[int | None, int | None]:
    if not (epoch := fields.EPOCH.search(text)):
        return fields.step_and_total(text)
    # Without the epoch, "Epoch [2/10]" cannot pass for a step.
    step, total = fields.step_and_total(text[: epoch.start()] + text[epoch.end() :])
    if step is None and (count := _AFTER_EPOCH.match(text, epoch.end())):
        return fields.integer(count[1]), fields.integer(count[2])
    return step, total


def _is_a_training_step(readout: Readout, text: str) -> bool:
    """Installers and build scripts count steps too, so a step without a loss needs a witness."""
    if readout.layout is Layout.MEGATRON or "skipped=" in text or "samplespersec" in text:
        return True
    witness = readout.learning_rate or readout.throughput or readout.mfu or readout.seconds
    counts = _STEP_LINE.search(text) or text.startswith("{") or "(train)" in text
    return bool(witness and counts and not _BUILD_STEP.match(text))


def _fill(readout: Readout, text: str, loss: fields.Loss | None) -> None:
    if epoch := fields.EPOCH.search(text):
        readout.epoch, readout.epochs = epoch[1], int(epoch["epochs"] or 0) or None
    readout.learning_rate = fields.printed(fields.LEARNING_RATE, text)
    readout.mfu = fields.printed(fields.MFU, text)
    readout.grad_norm = fields.number(fields.GRAD_NORM, text)
    if loss:
        readout.loss, readout.loss_name = loss.value, loss.name
        # DPO prints rewards too, but its loss is meant to fall.
        readout.noisy = not loss.is_main or (
            any(sign in text for sign in _NOISY) and _PREFERENCE not in text
        )


def _seconds(*parts: str) -> float:
    """Of [[days,] hours,] minutes, seconds."""
    days, hours, minutes, seconds = map(int, ("0", "0", *parts)[-4:])
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
