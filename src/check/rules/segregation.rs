//! Dangerous goods of different classes may have to be kept apart. That is not judged, and so is never shown as passed.

use itertools::Itertools;

use super::Judge;
use crate::check::{DeckView, Fact, Forbidden, Inspection, Missing, Profile};
use crate::model::{Legs, PerLot};

pub(super) struct Segregation;

impl Judge for Segregation {
    fn key(&self) -> &'static str {
        "segregation"
    }

    fn title(&self) -> &'static str {
        "Segregation"
    }

    fn forbid<'a>(&self, _: DeckView<'a>, _: &Profile, _: &mut Forbidden<'a>) {}

    /// The lots that are aboard with another class. Class 9 needs none.
    fn missing(&self, inspection: &Inspection, placed: &PerLot<usize>) -> Vec<Missing> {
        let dangerous = inspection.plan().lots.iter_enumerated().filter_map(|(index, lot)| {
            let class = lot.imdg.as_deref().map(str::trim).filter(|&class| placed[index] > 0 && class != "9")?;
            Some((index, class, inspection.profiles()[index].legs))
        });
        let dangerous = dangerous.collect_vec();
        let kinds = dangerous.iter().map(|&(_, class, legs)| (class, legs)).unique().collect_vec();
        let has_company = |class: &str, legs: Legs| {
            kinds.iter().any(|&(other, other_legs)| !other.eq_ignore_ascii_case(class) && other_legs.meet(legs))
        };
        let lots = dangerous.iter().filter(|&&(_, class, legs)| has_company(class, legs));
        lots.map(|&(lot, ..)| Missing::OfLot(lot, Fact::Segregation)).collect()
    }
}
