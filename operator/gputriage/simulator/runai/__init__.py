"""A simulated Run:ai control plane and cluster API, 2.20 to 3.0."""

from gputriage.simulator.runai.scenario import SCENARIO_NAMES, Scenario, large, load_scenario
from gputriage.simulator.runai.server import RunaiSimulator

__all__ = ["SCENARIO_NAMES", "RunaiSimulator", "Scenario", "large", "load_scenario"]
