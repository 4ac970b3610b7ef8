//! A port's work, as the stevedores and the window see it.

use super::blocks;
use crate::check::way::{Job, Operation, Work};
use crate::check::{DeckView, Inspection, Verdict};
use crate::model::{LotIndex, PortIndex, UnitSet};
use crate::progress::{Cancelled, Progress};

/// The units that have to be shifted at a port, since a `blocked` finding was waived for them.
pub fn shifted_at(verdict: &Verdict, port: PortIndex) -> UnitSet {
    let waived = verdict.blocked().filter(|finding| finding.port == Some(port) && finding.waived.is_some());
    waived.flat_map(|finding| finding.blockers()).copied().collect()
}

/// The discharge and then the loading, as far as the port has them.
pub fn work_at(
    inspection: &Inspection,
    verdict: &Verdict,
    port: PortIndex,
    progress: &Progress,
) -> Result<Vec<Work>, Cancelled> {
    let (shifted, mut all) = (shifted_at(verdict, port), Vec::new());
    for operation in Operation::BOTH {
        let moves = |lot: LotIndex| operation.moves(inspection.profiles()[lot].legs, port);
        let blocks = |deck: DeckView| blocks(deck, moves).into_iter().map(|block| block.units).collect();
        all.push(Work::new(inspection, port, operation, &shifted, blocks, progress)?);
    }
    all.retain(|work| !work.jobs.is_empty());
    Ok(all)
}

/// The jobs of one block that follow each other. A block that cannot be worked at one go has several.
pub fn runs(work: &Work) -> impl Iterator<Item = &[Job]> {
    let run = |job: &Job| (job.placement.deck, job.block);
    work.jobs.chunk_by(move |a, b| run(a) == run(b))
}

/// The unit of a run that is first driven out, or last driven in.
pub fn key_car(operation: Operation, run: &[Job]) -> &Job {
    let mut with_way = run.iter().filter(|job| job.way.is_some());
    if operation == Operation::Load { with_way.next_back() } else { with_way.next() }.unwrap_or(&run[0])
}
