"""Holding plugins to their contract, and remembering which package brought what."""

import traceback
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pluggy

import workbench.hookspecs as hookspecs
from workbench.data.itemsets import Itemsets
from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.discovery import CRASHES, SWITCH, import_file, installed_plugins, installed_state
from workbench.errors import PluginError
from workbench.events import Event
from workbench.hookspecs import API_VERSION, HOOKS
from workbench.measures import CORE_MEASURES, Measure
from workbench.steps import STAGES, Step
from workbench.views import View
from workbench.wording import quoted, suggestion

DISTRIBUTION = "mining-workbench"


class _UnfitError(Exception):
    """Why a plugin cannot be used, as the end of a sentence that starts with its name."""


@dataclass(frozen=True)
class _Offering:
    """What a hook gives a list of."""

    noun: str
    fits: Callable[[Any], bool]
    wanted: str
    named_by: tuple[str, ...] = ("name",)

    def key(self, offer: object) -> str:
        return ".".join(getattr(offer, attribute) for attribute in self.named_by)

    def checked(self, hook: str, given: object) -> list[Any]:
        if not isinstance(given, list):
            raise _UnfitError(f"is left out: its {hook} gave {given!r}, not a list.")
        for offer in given:
            gave = f"is left out: its {hook} gave {getattr(offer, '__name__', repr(offer))}"
            if not self.fits(offer):
                raise _UnfitError(f"{gave}, which is not {self.wanted}.")
            for attribute in self.named_by:
                if not isinstance(getattr(offer, attribute, None), str):
                    raise _UnfitError(f'{gave}, which needs `{attribute}: ClassVar[str] = "..."`.')
        return given


def _is_subclass_of(base: type) -> Callable[[Any], bool]:
    return lambda offer: isinstance(offer, type) and issubclass(offer, base)


def _is_step(offer: Any) -> bool:
    return _is_subclass_of(Step)(offer) and getattr(offer, "stage", None) in STAGES


_OFFERINGS = {
    "workbench_steps": _Offering(
        "step",
        _is_step,
        "a subclass of Loader, Encoder, Miner, Validator, Filter, Reporter or Engine",
        ("stage", "name"),
    ),
    "workbench_measures": _Offering("measure", lambda one: isinstance(one, Measure), "a Measure"),
    "workbench_results": _Offering(
        "result", _is_subclass_of(Result), "a subclass of Result", ("kind",)
    ),
    "workbench_views": _Offering("view", _is_subclass_of(View), "a subclass of View"),
}


class Registry:
    """The installed plugins, and any given by hand: modules, objects with hooks, or files.

    A plugin that cannot be used is left out whole. A file was asked for by name, so its fault is
    an error.
    """

    def __init__(self, plugins: Iterable[object] = ()) -> None:
        self.failures: list[str] = []
        """A sentence for each plugin that could not be loaded. The others still work."""
        self.files: list[Path] = []
        """The one-file plugins, which count among a run's inputs."""
        self._manager = pluggy.PluginManager("workbench")
        self._manager.add_hookspecs(hookspecs)
        self._offers: dict[str, list[tuple[Any, str]]] = {hook: [] for hook in _OFFERINGS}
        self._packages: dict[int, str] = {}
        self._packages_by_module: dict[str, str] = {}
        switched_on, self.switched_off = installed_plugins()
        for installed in switched_on:
            try:
                plugin = installed.point.load()
            except CRASHES as error:
                self.failures.append(f"The plugin {installed} failed to load: {error!r}")
            else:
                self._add(plugin, installed.package, str(installed))
        for plugin in plugins:
            if isinstance(plugin, str | Path):
                self._add_file(Path(plugin))
            else:
                name = getattr(plugin, "__name__", type(plugin).__name__)
                self._add(plugin, name, name)

    def _add(self, plugin: object, package: str, title: str) -> None:
        try:
            self._register(plugin, package)
        except _UnfitError as reason:
            self.failures.append(f"The plugin {title} {reason}")

    def _add_file(self, path: Path) -> None:
        if self._manager.is_registered(module := import_file(path)):
            return
        try:
            self._register(module, str(path))
        except _UnfitError as reason:
            raise PluginError(f"the plugin {reason}", str(path)) from reason
        self.files.append(path)

    def _register(self, plugin: object, package: str) -> None:
        if self._manager.is_registered(plugin):
            return
        _check_version(plugin)
        try:
            self._manager.register(plugin, name=str(id(plugin)))
        except pluggy.PluginValidationError as error:
            message = f"{package} has a hook with the wrong arguments: {error}"
            raise PluginError(message + _how_to_switch_off(package)) from error
        try:
            offers = {
                hook: _OFFERINGS[hook].checked(hook, _call(hook, function))
                for hook, function in self._hooks_of(plugin, package)
                if hook in _OFFERINGS
            }
        except _UnfitError:
            self._manager.unregister(plugin)
            raise
        self._packages[id(plugin)] = package
        for hook, given in offers.items():
            for offer in given:
                self._offers[hook].append((offer, package))
                self._packages.setdefault(id(offer), package)
                code = offer.formula if isinstance(offer, Measure) else offer
                self._packages_by_module.setdefault(getattr(code, "__module__", ""), package)

    def _hooks_of(self, plugin: object, package: str) -> list[tuple[str, Callable[..., object]]]:
        callers = self._manager.get_hookcallers(plugin) or []
        marked = [caller.name for caller in callers]
        if unknown := [name for name in marked if name not in HOOKS]:
            raise PluginError(
                f"{package} has the unknown hook {quoted(unknown[0])}. "
                f"{suggestion(unknown[0], HOOKS)}{_how_to_switch_off(package)}"
            )
        if unmarked := [name for name in HOOKS if hasattr(plugin, name) and name not in marked]:
            raise _UnfitError(f"is left out: mark its `{unmarked[0]}` with `@workbench.hookimpl`.")
        if not marked:
            raise _UnfitError(
                "has no hooks. Give its steps from a function `workbench_steps` that is marked "
                "`@workbench.hookimpl`."
            )
        hooks = ((caller.name, one) for caller in callers for one in caller.get_hookimpls())
        return [(name, one.function) for name, one in hooks if one.plugin is plugin]

    def _by_name(self, hook: str, own: Iterable[Any] = ()) -> dict[str, Any]:
        offering = _OFFERINGS[hook]
        found = {offering.key(offer): offer for offer in own}
        for offer, package in self._offers[hook]:
            name = offering.key(offer)
            if found.setdefault(name, offer) is not offer:
                first = self.package_of(found[name])
                raise PluginError(
                    f"both {first} and {package} have a {offering.noun} named {quoted(name)}. "
                    f"Rename one of them.{_how_to_switch_off(package, first)}"
                )
        return dict(sorted(found.items()))

    def package_of(self, offer: object) -> str:
        """The package or file that brought a step class, a measure, a view or a result type."""
        return self._packages.get(id(offer), DISTRIBUTION)

    def crash(self, error: BaseException, step: type, where: str) -> PluginError:
        """The error for a crash in `step`, or in another plugin's measure, view or result."""
        package, place = self.package_of(step), ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            owner = self._packages_by_module.get(frame.f_globals.get("__name__", ""), DISTRIBUTION)
            if owner != DISTRIBUTION:
                package, place = owner, _at(frame.f_code.co_filename, line)
        return PluginError(f"the plugin {package} crashed: {error!r}{place}", where)

    @cached_property
    def steps(self) -> dict[str, dict[str, type[Step]]]:
        """The step classes, by stage and then by name."""
        found = self._by_name("workbench_steps").values()
        return {stage: {one.name: one for one in found if one.stage == stage} for stage in STAGES}

    @cached_property
    def measures(self) -> dict[str, Measure]:
        """The interest measures, by name."""
        return self._by_name("workbench_measures", CORE_MEASURES)

    @cached_property
    def results(self) -> dict[str, type[Result]]:
        """The result types, by kind."""
        return self._by_name("workbench_results", (Itemsets, Rules))

    @cached_property
    def views(self) -> dict[str, type[View]]:
        """The sections of the HTML report, by name."""
        return self._by_name("workbench_views")

    def announce(self, event: Event) -> None:
        """Pass an event to the plugins that watch runs."""
        for watcher in self._manager.hook.workbench_event.get_hookimpls():
            try:
                watcher.function(*(event for _ in watcher.argnames))
            except CRASHES as error:
                package = self.package_of(watcher.plugin)
                raise PluginError(f"workbench_event of {package} {_failed(error)}") from error


def registry_with(plugins: Sequence[object]) -> Registry:
    """`Registry(plugins)`. That of the installed ones alone is kept until they change."""
    return Registry(plugins) if plugins else _installed(installed_state())


@lru_cache(maxsize=1)
def _installed(_state: object) -> Registry:
    """Registering them takes longer than a small job."""
    return Registry()


def _check_version(plugin: object) -> None:
    stated = getattr(plugin, "workbench_api", API_VERSION)
    if stated == API_VERSION:
        return
    if not isinstance(stated, int):
        remedy = f"Write a whole number: `workbench_api = {API_VERSION}`."
    elif stated > API_VERSION:
        remedy = f"Upgrade {DISTRIBUTION}, or install an older release of the plugin."
    else:
        remedy = f"Upgrade the plugin, or install an older release of {DISTRIBUTION}."
    raise _UnfitError(
        f"is left out: it is written for version {stated!r} of the plugin API, and this workbench "
        f"has version {API_VERSION}. {remedy}"
    )


def _call(hook: str, function: Callable[..., object]) -> object:
    try:
        given = function()
        return list(given) if isinstance(given, Iterable) else given
    except CRASHES as error:
        raise _UnfitError(f"is left out: its {hook} {_failed(error)}") from error


def _failed(error: BaseException) -> str:
    """With the line of the hook, which is the frame after the one that caught the error."""
    frames = traceback.extract_tb(error.__traceback__)[1:2]
    return f"failed: {error!r}" + "".join(_at(frame.filename, frame.lineno) for frame in frames)


def _at(file: str, line: int | None) -> str:
    """Without the folder, since a note may be sent on in a report."""
    return f" at {Path(file).name}:{line}"


def _how_to_switch_off(*packages: str) -> str:
    """A sentence to append, if one of the `packages` is installed and not the workbench itself."""
    installed = {plugin.package for plugin in installed_plugins()[0]} - {DISTRIBUTION}
    name = next((package for package in packages if package in installed), None)
    return f" To switch {name} off, set {SWITCH}={name}." if name else ""
