//! Which rows the cargo list has, and in what order.

use std::collections::HashMap;

use itertools::Itertools;

use crate::model::{Facet, LotIndex, PerLot, Plan};
use crate::summary::LotTotal;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Order {
    #[default]
    AsBooked,
    Name,
    MostLeft,
    /// In groups, each under a heading.
    By(Facet),
    ByWhatIsLeft,
}

impl Order {
    pub fn options() -> impl Iterator<Item = (Self, String)> {
        let facets = [Facet::Discharge, Facet::Load, Facet::Shipper, Facet::Kind, Facet::Power, Facet::Imdg];
        let sorted = [
            (Self::AsBooked, "As booked"),
            (Self::Name, "By name"),
            (Self::MostLeft, "Most left first"),
            (Self::ByWhatIsLeft, "By what is left"),
        ];
        let grouped = facets
            .map(|facet| (Self::By(facet), format!("By {}", facet.name().to_lowercase().replace("imdg", "IMDG"))));
        sorted.map(|(order, name)| (order, name.to_owned())).into_iter().chain(grouped)
    }
}

pub(super) enum Row {
    Heading { name: String, lots: Vec<LotIndex> },
    Lot(LotIndex),
}

/// Of the plan's lots that match a search.
pub(super) fn rows(plan: &Plan, totals: &PerLot<LotTotal>, search: &str, order: Order) -> Vec<Row> {
    let mut lots = plan.lots.keys().filter(|&lot| plan.lots[lot].matches(search)).collect_vec();
    let places: HashMap<_, _> = match order {
        Order::By(facet) => facet.values(plan).into_iter().map(str::to_lowercase).zip(0..).collect(),
        _ => HashMap::new(),
    };
    let group = |lot: LotIndex| match order {
        Order::By(facet) => {
            facet.of(&plan.lots[lot]).map_or((usize::MAX, "Not given"), |value| (places[&value.to_lowercase()], value))
        }
        _ if totals[lot].left() > 0 => (0, "Waiting"),
        _ if totals[lot].surplus() > 0 => (1, "Too many placed"),
        _ if totals[lot].has_sailed => (3, "Sailed"),
        _ => (2, "All placed"),
    };
    match order {
        Order::AsBooked => {}
        Order::Name => lots.sort_by_cached_key(|&lot| plan.lots[lot].title().to_lowercase()),
        Order::MostLeft => lots.sort_by_key(|&lot| std::cmp::Reverse(totals[lot].left())),
        Order::By(_) | Order::ByWhatIsLeft => {
            let groups = lots.into_iter().into_group_map_by(|&lot| group(lot).0).into_iter().sorted();
            let with_heading = |(_, lots): (usize, Vec<LotIndex>)| {
                std::iter::once(Row::Heading { name: group(lots[0]).1.into(), lots: lots.clone() })
                    .chain(lots.into_iter().map(Row::Lot))
            };
            return groups.flat_map(with_heading).collect();
        }
    }
    lots.into_iter().map(Row::Lot).collect()
}
