//! What is to be stowed.

use itertools::Itertools;

use super::StowOptions;
use crate::check::{Inspection, Profile};
use crate::geometry::Pose;
use crate::model::{DeckIndex, Legs, Limit, Lot, LotIndex, Placement, Plan, PortIndex};
use crate::summary::lot_totals;

/// Cars of lots smaller than this share slots with others of much their size.
const SMALL_LOT: usize = 12;
/// In metres: the steps of length and width within which they do.
const SIZE_STEPS: [f64; 2] = [0.5, 0.2];

/// Ports, as a bit each. On a voyage with more ports than bits some share one, which only keeps more lanes open.
pub(super) type PortSet = u128;

/// Units that are stowed as one: a lot, or small lots that fit the same slot.
#[derive(Clone, Debug)]
pub(super) struct Consignment {
    /// The lot of each unit that is waiting.
    pub units: Vec<LotIndex>,
    /// As large as any of the lots. Where there are several, it is one that was added to stand in for them.
    pub lot: LotIndex,
    /// As large and as heavy as any of them.
    pub slot: Profile,
    /// Of one unit, on average.
    pub tonnes: f64,
    /// Of its centre of gravity above its deck, likewise.
    pub centre_height: f64,
    pub is_car: bool,
    /// It has no count, so that whatever does not fit is not left behind.
    pub is_open_ended: bool,
    /// Where it is driven, and where it stands in the way.
    pub ports: PortSet,
    pub stays_through: PortSet,
}

impl Consignment {
    fn new(inspection: &Inspection, lots: &[(LotIndex, usize)], with_stand_ins: &mut Plan) -> Self {
        let (plan, profiles) = (inspection.plan(), inspection.profiles());
        let largest =
            lots.iter().map(|&(lot, _)| lot).max_by(|&a, &b| profiles[a].slot_area.total_cmp(&profiles[b].slot_area));
        let mut lot = largest.expect("a consignment has a lot");
        let most =
            |figure: &dyn Fn(LotIndex) -> Option<f64>| lots.iter().filter_map(|&(lot, _)| figure(lot)).reduce(f64::max);
        let mut slot = profiles[lot].clone();
        if lots.len() > 1 {
            let length = most(&|lot| Some(plan.lots[lot].length)).unwrap_or_default();
            let width = most(&|lot| Some(plan.lots[lot].width)).unwrap_or_default();
            let height = most(&|lot| plan.lots[lot].height);
            let turning_radius = most(&|lot| Some(plan.lots[lot].radius()));
            let stand_in = Lot { length, width, height, turning_radius, ..plan.lots[lot].clone() };
            slot = Profile {
                headroom: most(&|lot| profiles[lot].headroom),
                deck_load: most(&|lot| profiles[lot].deck_load),
                axle_load: most(&|lot| profiles[lot].axle_load),
                ..Profile::new(plan, &stand_in)
            };
            lot = with_stand_ins.add_lot(stand_in);
        }
        let units = lots.iter().flat_map(|&(lot, count)| std::iter::repeat_n(lot, count)).collect_vec();
        Self {
            tonnes: units.iter().filter_map(|&lot| plan.lots[lot].weight).sum::<f64>() / units.len() as f64,
            centre_height: units.iter().filter_map(|&lot| plan.lots[lot].centre_height()).sum::<f64>()
                / units.len() as f64,
            is_car: with_stand_ins.lots[lot].is_car(),
            is_open_ended: with_stand_ins.lots[lot].due().is_none(),
            ports: port_set(slot.legs.ports(plan.ports.len())),
            stays_through: port_set(plan.ports.keys().filter(|&port| slot.legs.stay_through(port))),
            units,
            lot,
            slot,
        }
    }

    pub fn legs(&self) -> Legs {
        self.slot.legs
    }

    /// Of the slots of the units that are waiting.
    pub fn area(&self) -> f64 {
        self.units.len() as f64 * self.slot.slot_area
    }

    /// Sorts what stays aboard longest first, since that has to go deepest.
    pub fn depth_order(&self) -> (usize, usize) {
        (usize::MAX - self.legs().iter().count(), self.legs().first.0)
    }

    /// Its next units, at some poses.
    pub fn take(&mut self, deck: DeckIndex, poses: Vec<Pose>) -> Vec<Placement> {
        let count = poses.len().min(self.units.len());
        self.units.drain(..count).zip(poses).map(|(lot, pose)| Placement::new(deck, lot, pose)).collect()
    }
}

pub(super) fn port_set(ports: impl IntoIterator<Item = PortIndex>) -> PortSet {
    ports.into_iter().fold(0, |set, port| set | 1 << (port.0 as u32 % PortSet::BITS))
}

/// All that is waiting and was asked for, as far as a plan has room for units. What stays longest comes first.
/// The plan that comes with them has their stand-in lots.
pub(super) fn consignments(inspection: &Inspection, options: &StowOptions) -> (Vec<Consignment>, Plan) {
    let (plan, totals) = (inspection.plan(), lot_totals(inspection.plan()));
    let chosen = plan.lots.keys().filter(|lot| options.lots.is_empty() || options.lots.contains(lot));
    let deck_area: f64 = inspection.decks().map(|deck| deck.site().usable().area()).sum();
    let waiting = |lot: LotIndex| {
        let most = Limit::UNITS.most.min((2.0 * deck_area / inspection.profiles()[lot].slot_area) as usize + 1);
        if totals[lot].due.is_none() && !options.lots.is_empty() { most } else { totals[lot].waiting().min(most) }
    };
    let kind = |&(lot, count): &(LotIndex, usize)| {
        let (own, profile) = (&plan.lots[lot], &inspection.profiles()[lot]);
        let shares = count < SMALL_LOT
            && own.due().is_some()
            && own.footprint.is_none()
            && profile.clearances == plan.clearances_at(own.weight);
        let size = match own.is_car() {
            true => [(own.length / SIZE_STEPS[0]) as u64, (own.width / SIZE_STEPS[1]) as u64, 0],
            false => [own.length, own.width, own.radius()].map(f64::to_bits),
        };
        let ranks = inspection.decks().map(|deck| deck.rank(profile)).collect_vec();
        let is_heavy = profile.clearances != plan.clearances;
        (profile.legs, (!shares).then_some(lot), size, ranks, is_heavy, own.is_towed(), &profile.directed)
    };
    let groups = chosen.map(|lot| (lot, waiting(lot))).filter(|&(_, count)| count > 0).into_group_map_by(kind);
    let mut with_stand_ins = plan.clone();
    let all = groups.into_values().sorted().map(|lots| Consignment::new(inspection, &lots, &mut with_stand_ins));
    (all.sorted_by_key(Consignment::depth_order).collect(), with_stand_ins)
}
