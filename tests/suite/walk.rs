//! A seeded random walk of editor commands, held against a fresh check and against brute force.

use deckplan::check::{Inspection, Verdict};
use deckplan::editor::*;
use deckplan::fill::{FillOptions, move_clear, swap, tidy};
use deckplan::format::plan_text;
use deckplan::geometry::point;
use deckplan::model::{PartKind, Plan};
use deckplan::progress::Progress;
use fastrand::Rng;

use crate::rules::random_plan;
use crate::support::brute_force::Expected;
use crate::support::*;

const MOST_UNITS: usize = 14;

fn step(editor: &mut Editor, rng: &mut Rng) {
    let units: Vec<_> = editor.plan().units().collect();
    let anywhere = (rng.usize(..2), (between(rng, -22.0, 22.0), between(rng, -22.0, 22.0)));
    let on_unit = rng.choice(&units).map(|placement| (placement.deck.0, placement.unit.pose.at.into()));
    let (deck, at) = on_unit.filter(|_| rng.bool()).unwrap_or(anywhere);
    let pointer =
        Pointer { shift: rng.u8(..6) == 0, ctrl: rng.u8(..6) == 0, alt: rng.u8(..9) == 0, ..pointer(editor, deck, at) };
    let lot = editor.plan().lots[LotIndex(rng.usize(..4))].clone();
    let arrangements = [
        Arrangement::TurnEach(33.0),
        Arrangement::Mirror,
        Arrangement::CloseUp,
        Arrangement::Align(Edge::Aft),
        Arrangement::ToDeck(DeckIndex(deck)),
    ];
    match rng.u8(..41) {
        _ if units.len() > MOST_UNITS => {
            _ = editor.change("Thin out", |plan| {
                plan.remove(&units.iter().step_by(2).map(|placement| placement.unit.id).collect())
            })
        }
        0..=4 => editor.press(pointer),
        5..=8 => editor.move_to(pointer),
        9..=13 => editor.release(pointer),
        14 => editor.back_out(),
        15 => editor.undo(),
        16 => editor.redo(),
        17 => editor.turn([90.0, -90.0, 7.0][rng.usize(..3)]),
        18 => editor.nudge(point(0.1, -0.01)),
        19 => editor.arrange(arrangements[rng.usize(..5)]),
        20 => editor.duplicate(),
        21 => editor.return_to_quay(),
        22 => editor.select_where(|placement| placement.unit.id.0 % 3 == 0),
        23 => editor.start_placing(lot),
        24 | 25 => editor.set_tool(Tool::Select),
        26 => editor.aids = Aids { flowing: rng.bool(), snapping: rng.bool(), stop_at_contact: rng.bool() },
        27 => editor.copy().into_iter().for_each(|cargo| editor.paste(cargo)),
        28 => editor.toggle_lock(),
        29 => _ = editor.change("Gaps", |plan| plan.clearances.cargo.left = between(rng, 0.0, 0.6)),
        30 => editor
            .verdict()
            .findings
            .first()
            .cloned()
            .filter(|_| editor.carry().is_none())
            .into_iter()
            .for_each(|finding| editor.waive(&finding, Some("Seen".into()))),
        31 => {
            let cleared = move_clear(editor.committed(), &editor.units_to_clear(), &Progress::default()).unwrap();
            editor.accept_cleared(editor.revision(), cleared);
        }
        32 => {
            let settings =
                FillSettings { options: FillOptions { stop_at: Some(3), ..Default::default() }, ..Default::default() };
            let others = [
                Tool::Fill { lot: lot.into(), settings },
                Tool::Panels { position: None },
                Tool::Measure,
                Tool::Split,
                Tool::Area,
                Tool::Ship { draws: Some(Drawn::Part(PartKind::Obstacle)) },
            ];
            editor.set_tool(others[rng.usize(..6)].clone());
        }
        33 => editor.split_off(rng.usize(1..3)),
        34 if !editor.gesture().is_dragging() => {
            let tidied = tidy(editor.committed(), DeckIndex(deck), &Progress::default()).unwrap();
            editor.accept_rearranged("Tidy", editor.revision(), tidied);
        }
        35 => {
            let swapped = editor
                .selected_blocks()
                .try_into()
                .ok()
                .and_then(|blocks| swap(editor.committed(), blocks, &Progress::default()).unwrap());
            swapped.into_iter().for_each(|plan| editor.accept_rearranged("Swap", editor.revision(), plan));
        }
        36 => {
            for (at, _) in editor.edge_handles(pointer.pixel).into_iter().skip(rng.usize(..4)).take(1) {
                editor.press(Pointer { at, ..pointer });
            }
        }
        37 => editor.select_alike(|placement| placement.unit.lot),
        38 => _ = editor.change("Issue", Plan::issue),
        _ => editor.double_click(pointer),
    }
}

#[test]
fn after_each_of_10_000_commands_the_findings_are_right_and_the_plan_opens_again() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let start = random_plan(rng, 8);
        let (mut editor, mut last): (_, Option<Plan>) = (Editor::new(start.clone()), None);
        for number in 0..250 {
            step(&mut editor, rng);
            let (shown, context) = (editor.shown().plan(), format!("seed {seed}, step {number}"));
            if last.as_ref() != Some(shown) {
                assert_eq!(**editor.verdict(), Verdict::new(&Inspection::new(shown.clone()), None), "{context}");
                Expected::of(shown).assert_matches(editor.verdict(), &context);
                assert_eq!(&parse_plan(&plan_text(editor.plan())), editor.plan(), "{context}");
                last = Some(shown.clone());
            }
        }
        while editor.undo_name().is_some() {
            editor.undo();
        }
        assert_eq!(editor.plan(), &start, "seed {seed}");
    }
}
