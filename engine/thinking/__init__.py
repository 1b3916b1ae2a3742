"""The parts that a cycle, a branch and a council are made of: steps, critique and tools."""
