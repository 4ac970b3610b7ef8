//! A plan in, findings out. The canvas, the reports, the fill and the command line all ask here.

mod describe;
mod directed;
mod finding;
mod forbidden;
mod gap;
mod inspection;
mod limit_map;
mod pairs;
mod profile;
mod rules;
mod site;
mod stability;
mod tally;
mod unchecked;
mod verdict;
pub mod way;

pub use describe::name_some;
pub use directed::{Closure, Directed};
pub use finding::{Figures, Finding};
pub use forbidden::{Barred, Fence, Forbidden, Outline, Stay};
pub use gap::{Gap, measure_gap};
pub use inspection::{DeckView, Inspection};
pub use limit_map::exceeds;
pub use pairs::conflict;
pub use profile::{Body, Profile};
pub use rules::Rule;
pub use site::Site;
pub use stability::{Afloat, Departure, Estimate, departures};
pub use tally::{Centres, Tally};
pub use unchecked::{Fact, Missing, NotChecked};
pub use verdict::Verdict;

use crate::model::Plan;
use crate::progress::Progress;

/// A fresh, full check of every rule.
pub fn check(plan: &Plan) -> Verdict {
    Progress::unwatched(|progress| Verdict::full(&Inspection::new(plan.clone()), progress))
}
