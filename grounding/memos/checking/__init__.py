"""From a memo and a corpus to comments. Plain Python, shared by the command and the workers."""
