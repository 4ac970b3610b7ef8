//! A plan in, findings out. The canvas, the reports, the fill and the command line all ask here.

mod booking;
mod describe;
mod finding;
mod gap;
mod inspection;
mod limit_map;
mod pairs;
pub mod route;
mod site;
mod structure;
mod unchecked;
mod vehicle;
mod verdict;

pub use describe::name_some;
pub use finding::{Figures, Finding};
pub use gap::{Gap, measure_gap};
pub use inspection::{DeckView, Inspection};
pub use limit_map::exceeds;
pub use pairs::conflict;
pub use site::Site;
pub use unchecked::{Missing, NotChecked};
pub use vehicle::{Body, Vehicle};
pub use verdict::Verdict;

use crate::model::Plan;
use crate::progress::Progress;

/// A fresh, full check of every rule.
pub fn check(plan: &Plan) -> Verdict {
    Progress::unwatched(|progress| Verdict::full(&Inspection::new(plan.clone()), progress))
}
