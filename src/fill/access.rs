//! What a fill has to respect if it is to block nothing, and not be blocked itself.

use itertools::Itertools;
use rayon::prelude::*;

use super::{DriveLanes, FillOptions, NoRoom, Room};
use crate::check::way::{Call, Way, Ways, calls_of};
use crate::check::{DeckView, Inspection};
use crate::geometry::{Pose, Region};
use crate::model::{DeckIndex, LotIndex, PerDeck, Placement, PortIndex, Unit};
use crate::progress::{Cancelled, Progress};
use crate::summary::lot_totals;

/// For some lots in one state of the plan. It takes too long to work out in a frame, and is then quick to ask.
pub struct Access {
    lanes: DriveLanes,
    pub(super) inspection: Inspection,
    ways: Ways,
}

impl Access {
    pub fn new(inspection: &Inspection, lot: LotIndex, progress: &Progress) -> Result<Self, Cancelled> {
        Self::on_decks(inspection, &[lot], &inspection.plan().stow.keys().collect_vec(), progress)
    }

    /// For places on some decks only, which is quicker: no way that passes them by is looked for.
    pub(super) fn on_decks(
        inspection: &Inspection,
        lots: &[LotIndex],
        decks: &[DeckIndex],
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let may_cross = |from: DeckIndex| {
            let crossed = inspection.doors().crossed_from(|loaded| loaded == from);
            decks.iter().any(|&deck| crossed[deck])
        };
        let may_cross: PerDeck<_> = inspection.plan().stow.keys().map(may_cross).collect();
        let could_block =
            |port, deck| may_cross[deck] && lots.iter().any(|&lot| inspection.profiles()[lot].legs.stay_through(port));
        let ways = Ways::default();
        let lanes = DriveLanes::of_cargo(inspection, &ways, could_block, progress)?;
        Ok(Self { lanes, inspection: inspection.clone(), ways })
    }

    /// Puts like units on one deck, and keeps their ways open from then on.
    pub(super) fn add(&mut self, units: &[Placement], progress: &Progress) -> Result<(), Cancelled> {
        let Some(first) = units.first() else { return Ok(()) };
        self.inspection = self.inspection.with(units);
        let calls = calls_of(&self.inspection, first.unit.lot);
        let is_theirs = |port, deck| deck == first.deck && calls.contains(&Some(port));
        self.lanes.keep_for_cargo(&self.inspection, &self.ways, is_theirs, progress)
    }

    /// A room with the lanes kept open that its lot would otherwise stand in.
    pub(super) fn keep_open<'a>(&self, room: Room<'a>) -> Room<'a> {
        let lanes = self.lanes.across(room.deck.deck, room.profile.legs);
        room.keeping_open(lanes)
    }

    /// Only places that are out of the lanes, and have a way.
    pub(super) fn fill(&self, room: Room, lot: LotIndex, options: FillOptions) -> Result<Vec<Pose>, NoRoom> {
        let (deck, room) = (room.deck.deck, self.keep_open(room));
        let wanted = room.fill_or_say_why(options)?;
        let with_way = |poses: &[Pose]| {
            reachable(&self.inspection, &self.ways, deck, lot, poses, |call, units| call.easy_ways(deck, units))
        };
        let mut found = with_way(&wanted);
        if options.stop_at.is_some() && found.len() < wanted.len() {
            found = with_way(&room.fill(FillOptions { stop_at: None, ..options }));
            found.truncate(wanted.len());
        }
        match wanted.last() {
            Some(&pose) if found.is_empty() => Err(self.why_unreachable(Placement::new(deck, lot, pose))),
            _ => Ok(found),
        }
    }

    fn why_unreachable(&self, Placement { deck, unit }: Placement) -> NoRoom {
        let mut calls =
            calls_of(&self.inspection, unit.lot).into_iter().map(|port| self.ways.at(&self.inspection, port));
        let shut = calls.find(|call| call.easy_ways(deck, &[unit])[0].is_none());
        shut.map_or(NoRoom::NoWay, |call| NoRoom::Unreachable(call.quick_stop(deck, unit)))
    }
}

/// Those of some places from which `find` gives a unit of a lot a way at each of its calls.
pub(super) fn reachable(
    inspection: &Inspection,
    ways: &Ways,
    deck: DeckIndex,
    lot: LotIndex,
    poses: &[Pose],
    find: impl Fn(&Call, &[Unit]) -> Vec<Option<Way>> + Sync,
) -> Vec<Pose> {
    let units = poses.iter().map(|&pose| Placement::new(deck, lot, pose).unit).collect_vec();
    let at = |port: &Option<PortIndex>| find(&ways.at(inspection, *port), &units);
    let found: Vec<_> = calls_of(inspection, lot).par_iter().map(at).collect();
    (0..poses.len()).filter(|&unit| found.iter().all(|ways| ways[unit].is_some())).map(|unit| poses[unit]).collect()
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
        Some(access) => access.fill(room, lot, options),
        None => room.fill_or_say_why(options),
    }
}
