//! Stow planning for car carriers. `docs/architecture.md` says how the modules fit together.
//!
//! Two cars are put in one place, and the check finds them:
//!
//! ```
//! use deckplan::check::{Rule, check};
//! use deckplan::geometry::Pose;
//! use deckplan::model::{DeckIndex, Lot, Plan, Ship};
//!
//! let mut plan = Plan::new(Ship::blank());
//! let cars = plan.add_lot(Lot { id: "Cars".into(), length: 4.5, width: 1.8, ..Lot::default() });
//! plan.place(DeckIndex(0), cars, [Pose::new(20.0, 0.0, 0.0), Pose::new(24.0, 0.0, 0.0)]);
//!
//! let verdict = check(&plan);
//! assert_eq!(verdict.findings[0].rule, Rule::Overlap);
//! assert_eq!(verdict.findings[0].details(&plan), "0.90 m², 0.50 m deep");
//! ```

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
