//! Records evidence of authorship, and judges revisions by it.
