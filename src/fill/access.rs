//! What a fill has to respect if it is to block nothing, and not be blocked itself.

use super::{DriveLanes, FillOptions, NoRoom, Room};
use crate::check::route::{Mover, Network, Roads, Traffic, ports_of};
use crate::check::{DeckView, Inspection};
use crate::geometry::{Pose, Region};
use crate::model::{LotIndex, PerDeck};
use crate::progress::{Cancelled, Progress};
use crate::summary::lot_totals;

/// For one lot in one state of the plan. It takes too long to work out in a frame, and is then quick to ask.
pub struct Access {
    lanes: DriveLanes,
    /// At each port where the lot moves.
    networks: Vec<Network>,
}

impl Access {
    pub fn new(inspection: &Inspection, lot: LotIndex, progress: &Progress) -> Result<Self, Cancelled> {
        let (roads, legs) = (Roads::default(), inspection.profiles()[lot].legs);
        let lanes = DriveLanes::of_cargo(inspection, &roads, |port| legs.stay_through(port), progress)?;
        let ports = ports_of(inspection, lot);
        let networks =
            ports.map(|port| roads.network(inspection, Mover::of(inspection, lot), Traffic::at(port))).collect();
        Ok(Self { lanes, networks })
    }

    fn fill(&self, room: Room, options: FillOptions) -> Result<Vec<Pose>, NoRoom> {
        let lanes = self.lanes.across(room.deck.deck, room.profile.legs);
        room.keeping_open(lanes).fill_reachable(options, &self.networks)
    }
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
    let wanted = options.stop_at.into_iter().chain(total.booked.map(|_| total.left())).min();
    if total.booked.is_some() && total.left() == 0 {
        return Err(NoRoom::AllPlaced);
    }
    let (room, options) = (Room::new(deck, &deck.profiles[lot]), FillOptions { stop_at: wanted, ..options });
    let room = if let Some(area) = area { room.within(area) } else { room };
    match access {
        Some(access) => access.fill(room, options),
        None => room.fill_reachable(options, &[]),
    }
}

/// How many more of a lot would fit on each deck, whatever is booked.
pub fn room_for(
    inspection: &Inspection,
    lot: LotIndex,
    options: FillOptions,
    progress: &Progress,
) -> Result<PerDeck<Result<usize, NoRoom>>, Cancelled> {
    let access = Access::new(inspection, lot, progress)?;
    let count = |deck: DeckView| {
        progress.report(deck.deck.0, deck.plan.stow.len())?;
        let room = Room::new(deck, &deck.profiles[lot]);
        Ok(access.fill(room, FillOptions { stop_at: None, ..options }).map(|poses| poses.len()))
    };
    inspection.decks().map(count).collect()
}

impl Room<'_> {
    /// Only places that every one of `networks` has a way to.
    pub(super) fn fill_reachable(&self, options: FillOptions, networks: &[Network]) -> Result<Vec<Pose>, NoRoom> {
        let is_reached =
            |pose: &Pose| networks.iter().all(|network| network.lets_out(self.deck, self.profile.at(*pose)));
        let mut poses = self.fill(options);
        if poses.is_empty() {
            return Err(self.why_none());
        }
        if !poses.iter().all(is_reached) {
            let all =
                if options.stop_at.is_some() { self.fill(FillOptions { stop_at: None, ..options }) } else { poses };
            poses = all.into_iter().filter(is_reached).take(options.stop_at.unwrap_or(usize::MAX)).collect();
        }
        if poses.is_empty() { Err(NoRoom::Unreachable) } else { Ok(poses) }
    }
}
