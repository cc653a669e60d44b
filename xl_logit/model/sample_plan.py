"""How a model's rows were sampled, so that new rows can be judged in the same way."""

from dataclasses import dataclass, replace

from scipy.special import logit

from xl_logit.data.cases import Cases
from xl_logit.data.clusters import cluster_codes
from xl_logit.model.findings import Findings
from xl_logit.reading.table import Table


@dataclass(frozen=True)
class SamplePlan:
    """`file_rate` is the event rate of the rows fitted, where the population's is another."""

    sampling_weights: bool = False
    cluster: str | None = None
    population_rate: float | None = None
    file_rate: float | None = None

    @classmethod
    def of(cls, findings: Findings) -> "SamplePlan":
        cluster, rate = findings.dataset.cluster, findings.options.population_rate
        name = None if cluster is None else cluster.name
        sampled = findings.weight_kind == "sampling"
        if rate is None:
            return cls(sampled, name)
        return cls(sampled, name, float(rate), findings.dataset.cases.rate)

    def clustered(self, cases: Cases, table: Table) -> Cases:
        if not (found := table.matching(self.cluster) if self.cluster else []):
            return cases
        return replace(cases, clusters=cases.of(cluster_codes(found[0])))

    def rate_for(self, cases: Cases) -> float | None:
        """The population's rate if these cases look oversampled, as the rows fitted were.

        Rows from the population itself are left as they are, so that a drift in its rate shows.
        """
        if self.population_rate is None or self.file_rate is None or not 0 < cases.rate < 1:
            return None
        own, population, file = logit([cases.rate, self.population_rate, self.file_rate])
        return self.population_rate if abs(own - file) < abs(own - population) else None
