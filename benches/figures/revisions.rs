//! What follows stow all on a voyage, each beside the time that stow all took.

use std::sync::Arc;

use deckplan::check::{Inspection, check};
use deckplan::fill::{Flowing, StowOptions, enquire, mend, replan, stow_all, swap, tidy};
use deckplan::model::{Lot, LotIndex, Placement, Plan};
use deckplan::progress::Progress;
use deckplan::report::{Checked, Paper, WorkFormat, today};
use deckplan::summary::{blocks, work_at};

use crate::generate::Booking;
use crate::least_ms;
use crate::voyage::booked;

/// With every tenth lot a fifth smaller, a fifth larger, or for another port, in turn.
fn revised(mut plan: Plan) -> Plan {
    let last = plan.ports.last().map(|port| port.id.clone());
    for (turn, lot) in Arc::make_mut(&mut plan.lots).iter_mut().step_by(10).enumerate() {
        match turn % 3 {
            0 => lot.count = lot.count.map(|count| count * 4 / 5),
            1 => lot.count = lot.count.map(|count| count * 6 / 5),
            _ => lot.discharge.clone_from(&last),
        }
    }
    plan
}

/// Of the two top decks.
fn largest_blocks(stowed: &Inspection) -> [Flowing; 2] {
    let mut decks = stowed
        .plan()
        .ship
        .decks_from_top()
        .into_iter()
        .map(|deck| stowed.deck(deck))
        .filter(|deck| !deck.units.is_empty());
    [(); 2].map(|()| {
        let deck = decks.next().unwrap();
        let units = blocks(deck, |_| true).swap_remove(0).units.into_iter();
        Flowing::new(stowed, units.map(|unit| Placement { deck: deck.deck, unit: deck.units[unit] }).collect()).unwrap()
    })
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = std::time::Instant::now();
    (work(), start.elapsed().as_secs_f64())
}

pub fn run() {
    println!(
        "| Voyage | Units | Stow all, s | Mend | Others kept | Replan | Enquiry | Swap | Slowest tidy | Slowest port's papers | No way at their turn |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
    );
    let (options, progress) = (StowOptions::default(), Progress::default());
    let voyages = [
        ("pctc-6500", 0.4, Booking::usual(0.4)),
        ("pctc-6500", 0.7, Booking::usual(0.7)),
        ("pctc-9100", 0.6, Booking::usual(0.6)),
        ("pctc-9100", 0.83, Booking::cars_alone(0.83)),
    ];
    for (seed, (ship, share, booking)) in (100..).zip(voyages) {
        let empty = Inspection::new(booked(Some(ship), seed, booking));
        let (plan, stowing) = timed(|| stow_all(&empty, &options, &progress).unwrap().plan);
        let (stowed, changed) = (Inspection::new(plan.clone()), Inspection::new(revised(plan.clone())));

        let (mended, mending) = timed(|| mend(&changed, &options, &progress).unwrap().plan);
        assert!(check(&mended).is_clear());
        let others: Vec<_> = plan.units().filter(|own| own.unit.lot.0 % 10 != 0).collect();
        let kept = others.iter().filter(|&&own| mended.unit(own.unit.id) == Some(own)).count();
        let (_, replanning) = timed(|| replan(&changed, &options, &progress));
        let more = Lot { id: "More".into(), count: Some(250), ..plan.lots[LotIndex(0)].clone() };
        let (_, enquiring) = timed(|| enquire(&stowed, &more, false, &progress));

        let (_, swapping) = timed(|| swap(&stowed, largest_blocks(&stowed), &progress));
        let tidying = plan.stow.keys().map(|deck| timed(|| tidy(&stowed, deck, &progress)).1).fold(0.0, f64::max);
        let checked = Checked::new(plan.clone(), today(), &progress).unwrap();
        let papers =
            |port| least_ms(1, || checked.port_papers(WorkFormat::Pdf, Some(port), Paper::A3, &progress)) / 1e3;
        let work = plan.ports.keys().flat_map(|port| work_at(&stowed, checked.verdict(), port, &progress).unwrap());
        let jobs: Vec<_> = work.flat_map(|work| work.jobs).collect();
        println!(
            "| `{ship}`, {:.0}% | {} | {stowing:.1} | {:.1}× | {:.1}% | {:.1}× | {:.1}× | {:.1}× | {:.1}× | {:.1}× | {:.1}% |",
            100.0 * share,
            plan.unit_count(),
            mending / stowing,
            100.0 * kept as f64 / others.len() as f64,
            replanning / stowing,
            enquiring / stowing,
            swapping / stowing,
            tidying / stowing,
            plan.ports.keys().map(papers).fold(0.0, f64::max) / stowing,
            100.0 * jobs.iter().filter(|job| job.way.is_none()).count() as f64 / jobs.len() as f64,
        );
    }
}
