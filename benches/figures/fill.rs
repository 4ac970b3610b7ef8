//! The lane fill beside the best straight lanes, and what the sample ships take.

use deckplan::check::Inspection;
use deckplan::fill::{FillOptions, Room};
use deckplan::format::samples;
use deckplan::model::{DeckIndex, Lot, LotIndex, Plan};

use crate::generate::{between, class, deck, plan_on};
use crate::{least_ms, straight_lanes};

pub fn run() {
    let (mut totals, mut least_gain, mut times) = ([0; 3], usize::MAX, Vec::new());
    for seed in 1_000..1_040 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (length, half) = (between(rng, 150.0, 200.0), between(rng, 12.0, 19.0));
        let lot =
            Lot { id: "car".into(), length: between(rng, 3.6, 5.4), width: between(rng, 1.5, 2.0), ..Lot::default() };
        let deck = deck(rng, 0, length, half);
        let straight = straight_lanes::count(&deck, lot.length, lot.width);
        let inspection = Inspection::new(plan_on(deck, [lot]));
        let fill = |crosswise| {
            Room::new(inspection.deck(DeckIndex(0)), &inspection.profiles()[LotIndex(0)])
                .fill(FillOptions { crosswise, ..FillOptions::default() })
                .len()
        };
        assert!(fill(false) >= straight, "seed {seed}: fewer than the best straight lanes");
        least_gain = least_gain.min(fill(false) - straight);
        totals.iter_mut().zip([straight, fill(false), fill(true)]).for_each(|(total, cars)| *total += cars);
        times.push([false, true].map(|crosswise| least_ms(3, || fill(crosswise))));
    }
    println!("| 40 decks, each with a car size of its own | Cars | Gain | Slowest deck, ms |\n|---|--:|--:|--:|");
    println!("| The best straight lanes | {} | | |", totals[0]);
    for (index, name) in ["The fill", "The fill, crosswise"].into_iter().enumerate() {
        let (gain, slowest) = (
            100.0 * (totals[index + 1] as f64 / totals[0] as f64 - 1.0),
            times.iter().map(|ms| ms[index]).fold(0.0, f64::max),
        );
        println!("| {name} | {} | {gain:.1}% | {slowest:.1} |", totals[index + 1]);
    }
    println!(
        "\nThe least gain on any deck is {least_gain} cars.\n\n| Sample ship | Deck area, m² | RT43 cars |\n|---|--:|--:|"
    );
    for sample in &samples::SHIPS {
        let (inspection, lot) = Inspection::new(Plan::new(sample.ship())).with_lot(&class("RT43"));
        let cars: usize = inspection
            .decks()
            .map(|deck| Room::new(deck, &inspection.profiles()[lot]).fill(FillOptions::default()).len())
            .sum();
        let area: f64 = inspection.decks().map(|deck| deck.site().open().region().area()).sum();
        println!("| `{}`: {} | {area:.0} | {cars} |", sample.stem, sample.summary);
    }
}
