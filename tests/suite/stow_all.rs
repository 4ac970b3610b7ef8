use std::sync::Arc;

use deckplan::check::{Inspection, Tally};
use deckplan::fill::*;
use deckplan::format::samples;
use deckplan::geometry::Pose;
use deckplan::model::*;
use deckplan::progress::Progress;
use deckplan::summary::{Score, lot_totals};
use fastrand::Rng;

use crate::support::generate::Booking;
use crate::support::replay::replay_some;
use crate::support::*;

fn stow(plan: &Plan, options: &StowOptions) -> Stowage {
    stow_all(&Inspection::new(plan.clone()), options, &Progress::default()).unwrap()
}

#[test]
fn the_sample_voyage_is_stowed_whole_balanced_and_in_few_blocks() {
    let stowage = stow(&sample_voyage(), &StowOptions::default());
    assert_eq!((stowage.placed, &stowage.left, findings(&stowage.plan)), (3_736, &Vec::new(), Vec::new()));
    assert_eq!(replay_some(&stowage.plan, 250), 30);
    let inspection = Inspection::new(stowage.plan);
    let centre = |wanted: fn(f64) -> bool| {
        let units = inspection
            .plan()
            .units()
            .filter(|placement| wanted(inspection.plan().lots[placement.unit.lot].weight.unwrap()));
        Tally::of(&inspection, units).centres().unwrap()
    };
    let score = Score::of(&inspection);
    assert!(score.worst_heel() < 1_000.0 && score.ports_a_deck <= 3.0, "{score:?}");
    assert!(centre(|weight| weight > 1.9).vertical.unwrap() + 4.0 < centre(|weight| weight <= 1.9).vertical.unwrap());
    assert!(score.blocks <= 17 + 2 * score.car_decks, "{score:?}");
}

#[test]
fn the_sample_voyage_is_stowed_whole_where_too_few_panels_were_stowed_beforehand() {
    let mut plan = sample_voyage();
    for (index, panel) in plan.ship.decks[DeckIndex(5)].panels.clone().iter().enumerate() {
        if panel.outline.bounds().centre().x < 64.0 {
            plan.set_panel(
                PanelIndex { deck: DeckIndex(5), index },
                panel.positions.iter().position(|position| position.stowed).unwrap(),
            )
            .unwrap();
        }
    }
    let stowage = stow(&plan, &StowOptions::default());
    assert_eq!((stowage.placed, findings(&stowage.plan)), (3_736, vec![]));
}

#[test]
fn single_cars_of_much_the_same_weight_are_still_told_apart_by_a_limit() {
    let lots = (0..40).map(|own| Lot {
        id: format!("V{own}"),
        count: Some(1),
        weight: Some(1.35 + 0.0025 * f64::from(own)),
        ..car()
    });
    let mut plan = Plan { lots: Arc::new(lots.collect()), ..barge(&[]) };
    // It bears the lighter half of them.
    deck_mut(&mut plan).limits.max_load = Some(1.399 / (4.8 * 1.9));
    let stowage = stow(&plan, &StowOptions::default());
    assert_eq!((stowage.placed, stowage.units_left(), findings(&stowage.plan)), (20, 20, vec![]));
}

#[test]
fn stow_all_adds_no_finding_moves_nothing_and_accounts_for_every_unit() {
    for seed in 0..6 {
        let rng = &mut Rng::with_seed(seed);
        let ship = generate::ship(rng, 3, 110.0);
        let mut plan = {
            let booking = Booking {
                ports: 3 + seed as usize,
                is_mixed: seed > 2,
                cars: (8, &Booking::CARS[..6]),
                heavy: (2, Booking::PLANT, 0.03),
                share: [0.5, 1.05][seed as usize % 2],
            };
            generate::voyage(rng, ship, booking)
        };
        plan.place(DeckIndex(1), LotIndex(0), [Pose::new(85.0, 0.0, 10.0)]);
        let options = StowOptions { seed, ..Default::default() };
        let stowage = stow(&plan, &options);
        assert_eq!(findings(&stowage.plan), findings(&plan), "seed {seed}");
        assert!(replay_some(&stowage.plan, 150) > 0);
        assert_eq!(stowage.plan.unit(UnitId(1)), plan.unit(UnitId(1)));
        assert_eq!(lot_totals(&stowage.plan).iter().map(|total| total.left()).sum::<usize>(), stowage.units_left());
        assert_eq!(stowage.left.is_empty(), seed % 2 == 0, "seed {seed}");
        assert!(seed != 1 || stow(&plan, &options) == stowage);
    }
}

#[test]
fn stow_all_can_be_cancelled() {
    let progress = Progress::default();
    progress.cancel();
    assert!(stow_all(&Inspection::new(sample_voyage()), &StowOptions::default(), &progress).is_err());
}

#[test]
fn a_tight_ship_is_stowed_whole_and_plainly() {
    let plan = generate::voyage(&mut Rng::with_seed(1), samples::ship("pctc-6500").unwrap(), Booking::usual(0.74));
    let stowage = stow(&plan, &StowOptions::default());
    assert_eq!((&stowage.left, findings(&stowage.plan)), (&Vec::new(), Vec::new()));
    let score = Score::of(&Inspection::new(stowage.plan));
    assert!(score.blocks <= 40 + score.car_decks && score.ports_a_deck <= 3.0, "{score:?}");
}

#[test]
fn a_trailer_ship_is_stowed_to_within_one_in_a_hundred() {
    let trailers = (12, &["SEMI", "SEMI", "RT40", "TIPPER"][..], 0.85);
    let booking = Booking { ports: 4, cars: (4, Booking::CARS), heavy: trailers, ..Booking::usual(0.45) };
    let plan = generate::voyage(&mut Rng::with_seed(1), samples::ship("roro-4100").unwrap(), booking);
    let stowage = stow(&plan, &StowOptions::default());
    assert!(100 * stowage.units_left() <= stowage.placed && findings(&stowage.plan).is_empty(), "{:?}", stowage.left);
    assert!(replay_some(&stowage.plan, 20) > 10);
}

#[test]
fn panels_go_no_higher_than_the_cargo_needs_and_come_down_again() {
    let mut plan = sample_ship();
    plan.add_lot(Lot { count: Some(6), load: Some("DEBRV".into()), discharge: Some("USBAL".into()), ..class("BUS") });
    let positions = |plan: &Plan| {
        let panels = plan.ship.decks.iter().flat_map(|deck| &deck.panels);
        panels.map(|panel| panel.position().id.clone()).collect::<std::collections::BTreeSet<_>>()
    };
    Arc::make_mut(&mut plan.ship).decks[DeckIndex(7)].panels[0].setting = 2;
    let stowage = stow(&plan, &StowOptions::default());
    assert_eq!((stowage.placed, positions(&stowage.plan)), (6, ["high".into(), "normal".into()].into()));
}

#[test]
fn what_is_left_behind_is_named_with_its_true_cause() {
    let mut plan = sample_ship();
    let booked = |id: &str| Lot {
        id: id.into(),
        count: Some(2),
        load: Some("DEBRV".into()),
        discharge: Some("USBAL".into()),
        ..class("TIPPER")
    };
    for lot in [Lot { height: Some(5.6), ..booked("tall") }, Lot { width: 6.8, ..booked("wide") }, booked("fits")] {
        plan.add_lot(lot);
    }
    let stowage = stow(&plan, &StowOptions::default());
    let causes: Vec<_> = stowage.left.iter().map(|left| left.why.describe(&plan)).collect();
    assert_eq!((stowage.placed, causes.len()), (2, 2));
    assert!(causes[0].contains("too tall for deck 5") && causes[1].contains("too narrow"), "{causes:?}");
}

#[test]
fn the_aims_give_different_plans() {
    let plan = generate::voyage(&mut Rng::with_seed(3), samples::ship("pctc-6500").unwrap(), Booking::cars_alone(0.35));
    let [low, short] = [Aim::LowWeight, Aim::ShortWays].map(|aim| {
        let inspection = Inspection::new(stow(&plan, &StowOptions { aim, ..StowOptions::default() }).plan);
        Tally::of(&inspection, inspection.plan().units()).centres().unwrap().vertical.unwrap()
    });
    assert!(low + 2.0 < short, "{low} and {short}");
}

#[test]
fn the_score_counts_blocks_crumbs_ports_and_heel() {
    let mut plan = crate::routes::hold();
    let rows = |x: f64, count: u32| {
        (0..count).map(move |car| Pose::new(x + 4.8 * f64::from(car / 8), -7.0 + 2.0 * f64::from(car % 8), 0.0))
    };
    // 4.4 m from one row to the next is one block, and 4.6 m is two.
    plan.place(DeckIndex(0), LotIndex(0), rows(8.0, 32).chain(rows(31.3, 16)).chain([Pose::new(45.2, 5.0, 0.0)]));
    plan.place(DeckIndex(0), LotIndex(1), [Pose::new(55.0, -2.0, 0.0)]);
    let score = Score::of(&Inspection::new(plan));
    assert_eq!((score.plainness_text().as_str(), score.port_blocks), ("3 blocks, 1 crumb, 3.0 ports a deck", 3));
    assert_eq!(score.heel_text(), "4 t·m to port (Leaving A)");
}

#[test]
fn a_waiver_still_holds_afterwards() {
    let mut plan = crate::routes::waived(crate::routes::behind_a_row(1.0));
    lot_mut(&mut plan, 1).count = Some(90);
    let stowage = stow(&plan, &StowOptions::default());
    assert!(stowage.placed > 20 && deckplan::check::check(&stowage.plan).is_clear(), "{}", stowage.placed);
}
