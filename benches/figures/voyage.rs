//! Stow all, on generated ships of 3 to 14 decks with 2 to 8 ports.

use deckplan::check::{Inspection, check};
use deckplan::fill::{StowOptions, stow_all};
use deckplan::progress::Progress;
use deckplan::summary::blocks;

use crate::generate::{between, ship, voyage};
use crate::least_ms;

const VOYAGES: u64 = 24;
/// Far from the seeds that the tests use.
const FIRST_SEED: u64 = 5_000;

pub fn run() {
    println!(
        "| Ports | Share of the area | Placement whole | Units left | Blocks a lot | Mean, s | Slowest, s |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (mixed, share) in [(false, 0.75), (false, 0.8), (false, 0.85), (true, 0.8)] {
        let (mut whole, mut left, mut booked, mut block_count, mut lots, mut times) = (0, 0, 0, 0, 0, Vec::new());
        for number in 0..VOYAGES {
            let rng = &mut fastrand::Rng::with_seed(FIRST_SEED + number);
            let (length, ports) = (between(rng, 150.0, 200.0), 2 + (number as usize * 3) % 7);
            let ship = ship(rng, 3 + number as usize % 12, length);
            let start = Inspection::new(voyage(rng, ship, ports, share, mixed));
            let mut stowage = None;
            times.push(
                least_ms(1, || stowage = stow_all(&start, &StowOptions::default(), &Progress::default()).ok()) / 1e3,
            );
            let stowage = stowage.unwrap();
            assert!(check(&stowage.plan).is_clear(), "voyage {number} has findings");
            whole += usize::from(stowage.left.is_empty());
            (left, booked, lots) = (
                left + stowage.units_left(),
                booked + stowage.units_left() + stowage.placed,
                lots + stowage.plan.lots.len(),
            );
            block_count +=
                Inspection::new(stowage.plan).decks().map(|deck| blocks(deck, |_| true).len()).sum::<usize>();
        }
        println!(
            "| {} | {:.0}% | {whole} of {VOYAGES} | {:.2}% | {:.1} | {:.1} | {:.1} |",
            if mixed { "Each may load and discharge" } else { "Loading, then discharging" },
            100.0 * share,
            100.0 * left as f64 / booked as f64,
            block_count as f64 / lots as f64,
            times.iter().sum::<f64>() / times.len() as f64,
            times.iter().copied().fold(0.0, f64::max),
        );
    }
}
