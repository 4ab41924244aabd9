"""A contract for `lint-imports`. Its own `acyclic_siblings` forbids circles between folders, which is another thing."""

from graphlib import CycleError, TopologicalSorter

import grimp
from importlinter import Contract, ContractCheck, output


class NoCircles(Contract):
    """No module imports itself by way of others, even inside a function. Two classes may name each other's types."""

    def check(self, graph, verbose):
        packages = self.session_options["root_packages"]
        graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
        imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"circle": error.args[1][::-1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(check.metadata["circle"]))
