//! What a fill has to respect if it is to block nothing, and not be blocked itself.

use super::{DriveLanes, FillOptions, NoRoom, Room};
use crate::check::way::{Ways, calls_of};
use crate::check::{DeckView, Inspection};
use crate::geometry::{Pose, Region};
use crate::model::{DeckIndex, LotIndex, Placement};
use crate::progress::{Cancelled, Progress};
use crate::summary::lot_totals;

/// For one lot in one state of the plan. It takes too long to work out in a frame, and is then quick to ask.
pub struct Access {
    lanes: DriveLanes,
    inspection: Inspection,
    ways: Ways,
    lot: LotIndex,
}

impl Access {
    pub fn new(inspection: &Inspection, lot: LotIndex, progress: &Progress) -> Result<Self, Cancelled> {
        let (ways, legs) = (Ways::default(), inspection.profiles()[lot].legs);
        let lanes = DriveLanes::of_cargo(inspection, &ways, |port| legs.stay_through(port), progress)?;
        Ok(Self { lanes, inspection: inspection.clone(), ways, lot })
    }

    /// A room with the lanes kept open that its lot would otherwise stand in.
    pub(super) fn keep_open<'a>(&self, room: Room<'a>) -> Room<'a> {
        let lanes = self.lanes.across(room.deck.deck, room.profile.legs);
        room.keeping_open(lanes)
    }

    /// Only places that are out of the lanes, and have a way.
    pub(super) fn fill(&self, room: Room, options: FillOptions) -> Result<Vec<Pose>, NoRoom> {
        let (deck, room) = (room.deck.deck, self.keep_open(room));
        let reachable = |poses: Vec<Pose>| reachable(&self.inspection, &self.ways, deck, self.lot, poses);
        let wanted = room.fill_or_say_why(options)?;
        let count = wanted.len();
        let mut found = reachable(wanted);
        if options.stop_at.is_some() && !found.as_ref().is_ok_and(|found| found.len() == count) {
            found = reachable(room.fill(FillOptions { stop_at: None, ..options }));
        }
        Ok(found?.into_iter().take(count).collect())
    }
}

/// Those of some places that a unit of a lot has an easy way from at each of its calls; or if there are none, what
/// stops the last.
fn reachable(
    inspection: &Inspection,
    ways: &Ways,
    deck: DeckIndex,
    lot: LotIndex,
    poses: Vec<Pose>,
) -> Result<Vec<Pose>, NoRoom> {
    let mut units: Vec<_> = poses.into_iter().map(|pose| Placement::new(deck, lot, pose).unit).collect();
    for port in calls_of(inspection, lot) {
        let (call, last) = (ways.at(inspection, port), units.last().copied());
        let found = call.easy_ways(deck, &units);
        units = units.into_iter().zip(found).filter(|(_, way)| way.is_some()).map(|(unit, _)| unit).collect();
        if let Some(last) = last.filter(|_| units.is_empty()) {
            return Err(NoRoom::Unreachable(call.quick_stop(deck, last)));
        }
    }
    Ok(units.into_iter().map(|unit| unit.pose).collect())
}

/// Places for a lot on a deck, or in an `area` of it, no more than are booked.
pub fn fill_lot(
    deck: DeckView,
    lot: LotIndex,
    area: Option<Region>,
    options: FillOptions,
    access: Option<&Access>,
) -> Result<Vec<Pose>, NoRoom> {
    let total = lot_totals(deck.plan)[lot];
    let wanted = options.stop_at.into_iter().chain(total.due.map(|_| total.left())).min();
    if total.has_sailed {
        return Err(NoRoom::Sailed);
    }
    if total.due.is_some() && total.left() == 0 {
        return Err(NoRoom::AllPlaced);
    }
    let (room, options) = (Room::new(deck, &deck.profiles[lot]), FillOptions { stop_at: wanted, ..options });
    let room = if let Some(area) = area { room.within(area) } else { room };
    match access {
        Some(access) => access.fill(room, options),
        None => room.fill_or_say_why(options),
    }
}
