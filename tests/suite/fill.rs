use deckplan::check::{Inspection, check};
use deckplan::editor::{Editor, FillSettings, Notice, Scope, Tool};
use deckplan::fill::*;
use deckplan::geometry::{Bounds, Gaps, Pose, Region, point};
use deckplan::model::*;
use deckplan::progress::Progress;
use fastrand::Rng;

use crate::rules::random_plan;
use crate::support::*;

fn fill(plan: &Plan, options: FillOptions) -> Vec<Pose> {
    fill_lot(Inspection::new(plan.clone()).deck(DeckIndex(0)), LotIndex(0), None, options, None).unwrap_or_default()
}

#[test]
fn no_fill_adds_a_finding() {
    let mut placed = 0;
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let mut plan = random_plan(rng, 6);
        for (deck, lot) in [(0, rng.usize(..4)), (0, rng.usize(..4)), (1, rng.usize(..4))] {
            lot_mut(&mut plan, lot).count.take_if(|_| rng.bool());
            let options = FillOptions {
                faces_aft: rng.bool(),
                start: if rng.bool() { End::Aft } else { End::Forward },
                stop_at: None,
                crosswise: rng.bool(),
            };
            let area = rng
                .bool()
                .then(|| Region::within(ring(&[(-20.0, -15.0), (18.0, -3.0), (0.0, 0.0), (3.0, 21.0)]).points()));
            let (before, poses) = (
                findings(&plan),
                fill_lot(Inspection::new(plan.clone()).deck(DeckIndex(deck)), LotIndex(lot), area, options, None)
                    .unwrap_or_default(),
            );
            placed += plan.place(DeckIndex(deck), LotIndex(lot), poses).len();
            assert_eq!(findings(&plan), before, "seed {seed}");
        }
    }
    assert!(placed > 5_000, "{placed}");
}

#[test]
fn the_tolerance_is_not_room_to_use() {
    let mut plan =
        plan_on(generate::deck(&mut Rng::with_seed(1), 0, 90.0, 11.0), [Lot { length: 4.125, width: 1.551, ..car() }]);
    plan.place(DeckIndex(0), LotIndex(0), fill(&plan, FillOptions { crosswise: true, ..Default::default() }));
    // With gaps that are wider by nearly the tolerance, any shortfall at all shows.
    let wider = Gaps { front: 0.3014, rear: 0.3014, left: 0.1014, right: 0.1014 };
    (plan.clearances.cargo, plan.clearances.structure) = (wider, wider);
    assert!(plan.unit_count() > 150 && findings(&plan).is_empty());
}

#[test]
fn never_fewer_than_the_best_straight_lanes() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let lot = Lot { length: between(rng, 3.6, 5.4), width: between(rng, 1.5, 2.0), ..car() };
        let (length, half) = (between(rng, 80.0, 200.0), between(rng, 9.0, 19.0));
        let deck = generate::deck(rng, 0, length, half);
        let straight = straight_lanes::count(&deck, lot.length, lot.width);
        assert!(straight > 100 && fill(&plan_on(deck, [lot]), FillOptions::default()).len() >= straight, "seed {seed}");
    }
}

#[test]
fn crosswise_takes_at_least_the_best_split_into_two_blocks() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let (length, width, size) =
            (2 * rng.i32(1_800..2_600), 2 * rng.i32(750..1_000), [rng.i32(6_000..80_000), rng.i32(6_000..32_000)]);
        // A row of so many millimetres holds this many cars, end to end or side by side, with its own gap at each end.
        let (ends, sides) =
            (|room: i32| ((room - 300) / (length + 300)).max(0), |room: i32| ((room - 100) / (width + 100)).max(0));
        let along = (0..=ends(size[0])).map(|rows| {
            rows * sides(size[1])
                + sides(size[0] - rows * (length + 300) - if rows > 0 { 200 } else { 0 }) * ends(size[1])
        });
        let across = (0..=sides(size[1]))
            .map(|lanes| lanes * ends(size[0]) + ends(size[1] - lanes * (width + 100)) * sides(size[0]));
        let metres = |mm: i32| f64::from(mm) / 1000.0;
        let mut plan = plan_on(
            Deck::new("1", rectangle(0.0, 0.0, metres(size[0]), metres(size[1]))),
            [Lot { length: metres(length), width: metres(width), ..car() }],
        );
        assert!(fill(&plan, FillOptions::default()).iter().all(|pose| pose.heading == 0.0));
        plan.place(DeckIndex(0), LotIndex(0), fill(&plan, FillOptions { crosswise: true, ..Default::default() }));
        assert!(
            plan.unit_count() as i32 >= along.chain(across).max().unwrap() && findings(&plan).is_empty(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_part_load_is_one_block_at_the_chosen_end() {
    let poses =
        fill(&barge(&[]), FillOptions { faces_aft: true, start: End::Forward, stop_at: Some(20), crosswise: true });
    assert_eq!(
        Bounds::of(poses.iter().map(|pose| pose.at)),
        Bounds { min: point(52.65, -9.0), max: point(57.45, 8.1) }
    );
    assert!(poses.len() == 20 && poses.iter().all(|pose| pose.heading == 180.0));
}

#[test]
fn when_nothing_fits_it_says_why() {
    let (inspection, lot) = Inspection::new(sample_ship()).with_lot(&class("OFFROAD"));
    let fill = |deck| fill_lot(deck, lot, None, FillOptions::default(), None).map(|poses| poses.len());
    let room: PerDeck<_> = inspection.decks().map(fill).collect();
    assert_eq!(room[DeckIndex(9)].clone().unwrap_err().describe(inspection.plan()), "too tall for deck 10 by 0.03 m");
    assert_eq!(
        room[DeckIndex(11)].clone().unwrap_err().describe(inspection.plan()),
        "too heavy for deck 12 by 0.034 t/m²"
    );
    assert!(room[DeckIndex(8)].clone().unwrap() > 400);
}

#[test]
fn the_tool_previews_what_a_click_a_box_or_a_polygon_then_stows_as_one_step() {
    let mut editor = Editor::new(barge(&[]));
    editor.change("Book", |plan| lot_mut(plan, 0).count = Some(100));
    editor.set_tool(Tool::Fill { lot: car().into(), settings: FillSettings::default() });
    editor.move_to(pointer(&editor, 0, (30.0, 0.0)));
    let preview = editor.fill_state().unwrap().preview.clone().unwrap();
    assert_eq!((preview.poses.clone().unwrap().unwrap().len(), editor.plan().unit_count()), (100, 0));
    drag(&mut editor, (10.0, -2.0), (20.0, 2.0));
    assert_eq!(editor.take_notice(), Some(Notice::Done("Placed 4 units; 96 left.".into())));
    editor.undo();

    editor.set_tool(Tool::Fill {
        lot: car().into(),
        settings: FillSettings { scope: Scope::Polygon, ..Default::default() },
    });
    [(10.0, 0.0), (20.0, 0.0), (20.0, 2.0), (15.0, 2.0), (15.0, 4.0), (10.0, 4.0), (10.0, 0.0)]
        .into_iter()
        .for_each(|corner| click(&mut editor, corner));
    assert_eq!(editor.plan().unit_count(), 3);
}

#[test]
fn a_fill_keeps_the_way_out_open_for_earlier_cargo() {
    let mut plan = crate::routes::hold();
    plan.place(DeckIndex(0), LotIndex(0), [Pose::new(55.0, 0.0, 0.0)]);
    let inspection = Inspection::new(plan.clone());
    let access = Access::new(&inspection, LotIndex(1), &Progress::default()).unwrap();
    for (access, is_clear) in [(None, false), (Some(&access), true)] {
        let mut filled = plan.clone();
        filled.place(
            DeckIndex(0),
            LotIndex(1),
            fill_lot(inspection.deck(DeckIndex(0)), LotIndex(1), None, FillOptions::default(), access).unwrap(),
        );
        assert!(filled.unit_count() > 90 && check(&filled).is_clear() == is_clear);
    }
}
