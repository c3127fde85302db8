"""Simulating strategies against a campaign's own qrels."""

from dataclasses import asdict
from typing import Any

from assessments.judgments.qrels import official_qrels
from campaigns.models import Campaign
from campaigns.storage.database import writing
from evaluation.diagnostics.simulation import SimulatedCampaign, SimulationSpec, simulate
from evaluation.scores.footnotes import live_footnotes
from poolhouse_core.report import Progress, Report, counted, unwatched
from pooling.models import Simulation
from pooling.runs.store import load_runs

SIMULATIONS_KEPT = 20


def simulate_campaign(
    *, campaign: Campaign, progress: Progress = unwatched, **fields: Any
) -> Report:
    """Simulate the SimulationSpec with these fields, and store the results."""
    spec = SimulationSpec(**fields)
    progress("Reading the runs and the qrels")
    runs, runset = load_runs(campaign)
    qrels = official_qrels(campaign)
    simulated = SimulatedCampaign(runset, qrels, spec.depth, campaign.threshold)
    results, notes = simulate(simulated, spec, [run.team_id or -run.pk for run in runs], progress)
    notes += live_footnotes(campaign)
    with writing(campaign):
        Simulation.objects.create(
            campaign=campaign,
            depth=spec.depth,
            warm_up=spec.warm_up,
            results=list(map(asdict, results)),
            notes=notes,
        )
        old = campaign.simulations.values_list("pk", flat=True)[SIMULATIONS_KEPT:]
        campaign.simulations.filter(pk__in=list(old)).delete()
    return Report(f"The simulation is done, with {counted(len(results), 'result')}.", notes=notes)
