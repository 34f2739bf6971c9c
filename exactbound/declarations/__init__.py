"""How a function or a theorem is declared, once, for arrays, vectors, audits, tables and commands."""
