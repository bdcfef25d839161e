"""The kinds of question, each made into a formal one."""
