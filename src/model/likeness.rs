//! Like cargo: the lots that are stowed, drawn and listed as one.

use std::collections::HashMap;

use typed_index_collections::TiVec;

use super::{CargoGroup, Legs, Lot, LotIndex, PerLot, Plan, Power};
use crate::wording::counted;

/// A booking of fewer units is too small to be worked as a block of its own.
const SMALL_LOT: u32 = 12;

/// A plan's lots, sorted into groups. A lot of any size is a group; but small lots that differ only in their booking
/// number are one group, and so are cars that are booked singly for the same ports with the same kind of power.
#[derive(Clone, Debug, PartialEq)]
pub struct LikeCargo {
    group_of: PerLot<CargoGroup>,
    members: TiVec<CargoGroup, Vec<LotIndex>>,
}

/// What the lots of one group have in common.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'a> {
    Itself(LotIndex),
    SingleCars { legs: Legs, power: Option<Power> },
    Model { legs: Legs, power: Option<Power>, name: Option<&'a str>, figures: [Option<u64>; 4] },
}

impl<'a> Likeness<'a> {
    fn of(plan: &'a Plan, index: LotIndex) -> Self {
        let lot = &plan.lots[index];
        let legs = plan.legs(lot);
        match lot.count {
            _ if lot.dangerous_goods().is_some() => Self::Itself(index),
            Some(0..=1) if lot.is_car() => Self::SingleCars { legs, power: lot.power },
            Some(0..SMALL_LOT) => {
                let figures = [Some(lot.length), Some(lot.width), lot.height, lot.weight];
                let figures = figures.map(|figure| figure.map(f64::to_bits));
                Self::Model { legs, power: lot.power, name: lot.name.as_deref(), figures }
            }
            _ => Self::Itself(index),
        }
    }
}

impl LikeCargo {
    /// Groups are in the order of their first lots.
    pub fn new(plan: &Plan) -> Self {
        let mut like = Self { group_of: PerLot::new(), members: TiVec::new() };
        let mut known = HashMap::new();
        for lot in plan.lots.keys() {
            let new_group = || like.members.push_and_get_key(Vec::new());
            let group = *known.entry(Likeness::of(plan, lot)).or_insert_with(new_group);
            like.members[group].push(lot);
            like.group_of.push(group);
        }
        like
    }

    pub fn group_of(&self, lot: LotIndex) -> CargoGroup {
        self.group_of[lot]
    }

    /// Never empty. All have the same ports and power.
    pub fn lots(&self, group: CargoGroup) -> &[LotIndex] {
        &self.members[group]
    }

    /// "BK-4101 Hatchback", or "120 lots of Hatchback".
    pub fn title(&self, plan: &Plan, group: CargoGroup) -> String {
        match self.lots(group) {
            [only] => plan.lots[*only].full_title(),
            lots => format!("{} of {}", counted(lots.len(), "lot"), Lot::common_title(plan, lots)),
        }
    }
}

impl Lot {
    /// What to call some like lots together.
    pub fn common_title<'a>(plan: &'a Plan, lots: &[LotIndex]) -> &'a str {
        let first = &plan.lots[lots[0]];
        if lots.iter().all(|&lot| plan.lots[lot].title() == first.title()) {
            first.title()
        } else if first.is_car() {
            "mixed cars"
        } else {
            "like units"
        }
    }
}
