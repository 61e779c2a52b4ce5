//! Findings, drawn like a compiler's diagnostics.
