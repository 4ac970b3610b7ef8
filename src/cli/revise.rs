//! `revise` and `compare`.

use std::sync::Arc;

use super::args::{Compare, Revise};
use super::output::Target;
use super::{Failure, Outcome, Ran, find, print, print_lines};
use crate::format;
use crate::model::{LotIndex, PortIndex};
use crate::progress::Progress;
use crate::report::{ChangesFormat, Checked, Format, changes_json, today};
use crate::summary::{Comparison, lot_totals, unplaced_text};

pub(super) fn revise(call: Revise) -> Ran {
    let (old, target) = call.output.revise(&call.plan)?;
    let mut plan = old.clone();
    let port = |id: &str| find::<PortIndex>("port", id, old.ports.iter().map(|port| &port.id));
    let lot = |id: &str| find::<LotIndex>("lot", id, old.lots.iter().map(|lot| &lot.id));
    for (id, units) in &call.loaded {
        Arc::make_mut(&mut plan.lots)[lot(id)?].loaded = Some(*units);
    }
    if let Some(id) = &call.sailed {
        plan.sailed = Some(id.as_str()).filter(|id| !id.is_empty()).map(port).transpose()?;
    }
    for (id, to) in &call.roll {
        let shut_out = lot_totals(&plan)[lot(id)?].shut_out();
        if shut_out == 0 {
            return Err(Failure::WrongCall(format!("--roll: no unit of lot {id} is shut out")));
        }
        plan.roll(lot(id)?, shut_out as u32, port(to)?)
            .map_err(|fault| Failure::WrongCall(format!("--roll: {fault}")))?;
    }
    if call.issue {
        plan.issue();
    }
    plan.validate().map_err(|fault| Failure::WrongCall(fault.to_string()))?;
    target.write(format::plan_text(&plan))?;
    let issued = plan.revision.iter().filter(|_| call.issue).map(|revision| format!("Revision {revision}"));
    print_lines(changes(&Comparison::new(&old, &plan)).chain(issued).chain(unplaced_text(&plan)))?;
    Ok(Outcome::AllWell)
}

fn changes(comparison: &Comparison) -> impl Iterator<Item = String> {
    let lots = comparison.lots.iter().map(|change| format!("{}: {}", change.lot.full_title(), change.describe()));
    comparison.others.iter().cloned().chain(lots)
}

pub(super) fn compare(call: Compare) -> Ran {
    let format = call.output.as_deref().map(ChangesFormat::of_path).transpose()?;
    let (old, new) = (format::read_plan(&call.old)?, format::read_plan(&call.new)?);
    let target = call.output.map(|path| Target::document(&path, call.force, &[&call.old, &call.new])).transpose()?;
    let comparison = Comparison::new(&old, &new);
    if call.json {
        print(&changes_json(&old, &new, &comparison))?;
    } else {
        print_lines(changes(&comparison).chain([comparison.summary()]))?;
    }
    if let Some((target, format)) = target.zip(format) {
        let checked = Progress::unwatched(|progress| Checked::new(new, today(), progress));
        target.write_document(checked.changes_since(&old, format, call.paper, &Progress::default())?)?;
    }
    Ok(if comparison.differs() { Outcome::WorkRemains } else { Outcome::AllWell })
}
