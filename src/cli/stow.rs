//! `fill`.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::args::Fill;
use super::{Failure, Outcome, Ran, find, print_lines};
use crate::check::Inspection;
use crate::fill::{StowOptions, mend, replan, stow_all};
use crate::format;
use crate::model::{DeckIndex, Place};
use crate::progress::Progress;

pub(super) fn fill(call: Fill) -> Ran {
    let (plan, target) = call.output.revise(&call.plan)?;
    let deck = |id: &String| {
        let deck: DeckIndex = find("deck", id, plan.ship.decks.iter().map(|deck| &deck.id))?;
        Ok::<_, Failure>(Place::deck(&plan.ship.decks[deck].id))
    };
    let places = call.decks.iter().map(deck).collect::<Result<_, _>>()?;
    let lots =
        call.lots.iter().map(|id| find("lot", id, plan.lots.iter().map(|lot| &lot.id))).collect::<Result<_, _>>()?;
    let options = StowOptions { places, lots, crosswise: call.crosswise, seed: call.seed, ..StowOptions::default() };
    let stow = match (call.mend, call.replan) {
        (true, _) => mend,
        (_, true) => replan,
        _ => stow_all,
    };
    let mut stowage =
        Progress::unwatched(|progress| shown(progress, || stow(&Inspection::new(plan), &options, progress)));
    stowage.plan.drop_lapsed_waivers();
    stowage.plan.validate().map_err(|fault| Failure::Unwritable(fault.to_string()))?;
    target.write(format::plan_text(&stowage.plan))?;
    print_lines(stowage.left.iter().map(|left| left.describe(&stowage.plan)).chain([stowage.summary()]))?;
    Ok(if stowage.units_left() == 0 { Outcome::AllWell } else { Outcome::WorkRemains })
}

/// Shows the progress of `work`, if a person is watching.
fn shown<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_running, ended) = channel::<()>();
        scope.spawn(move || {
            while std::io::stderr().is_terminal() {
                match ended.recv_timeout(Duration::from_millis(200)) {
                    Err(RecvTimeoutError::Timeout) => eprint!("\rStowing: {:3.0}%", 100.0 * progress.share()),
                    _ => return eprint!("\r             \r"),
                }
            }
        });
        work()
    })
}
