//! Stow planning for car carriers. `docs/architecture.md` says how the modules fit together.

pub mod check;
pub mod cli;
pub mod editor;
pub mod fill;
pub mod format;
pub mod geometry;
pub mod import;
pub mod model;
pub mod progress;
pub mod report;
pub mod summary;
pub mod ui;
pub mod wording;
