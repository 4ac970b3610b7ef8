//! Makes up for what a version 1 file could not say.

use std::sync::Arc;

use crate::check::way::{Ways, blocked};
use crate::check::{Inspection, Rule};
use crate::model::{Plan, UnitId, Waiver};
use crate::progress::Progress;

/// A version 1 waiver of a blocked way says how many units were to be shifted, but not which. It is given the ones that
/// are in the way now, if they are no more, and are all cars: a reason for shifting a car is none for shifting a
/// laden trailer. Otherwise it is kept, but holds for nobody.
pub(super) fn name_blockers(mut plan: Plan) -> Plan {
    let lacks_blockers = |waiver: &Waiver| waiver.subject.rule == Rule::Blocked.key() && waiver.blockers.is_none();
    if !plan.waivers.iter().any(lacks_blockers) {
        return plan;
    }
    let inspection = Inspection::new(plan.clone());
    let findings = Progress::unwatched(|progress| blocked(&inspection, &Ways::default(), progress));
    let read = inspection.plan();
    let is_car = |&id: &UnitId| read.unit(id).is_some_and(|placement| read.lots[placement.unit.lot].is_car());
    for waiver in Arc::make_mut(&mut plan.waivers).iter_mut().filter(|waiver| lacks_blockers(waiver)) {
        let finding = findings.iter().find(|finding| finding.subject(read) == waiver.subject);
        let now = finding.map_or(&[][..], |finding| finding.blockers());
        let is_no_worse = now.len() as f64 <= waiver.excess && now.iter().all(is_car);
        waiver.blockers = Some(if is_no_worse { now.to_vec() } else { Vec::new() });
        waiver.no_way |= waiver.excess == 0.0;
    }
    plan
}
