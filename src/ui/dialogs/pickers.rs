//! Choosing cargo and places with a click each.

use egui::{Button, RichText, Ui, Vec2, vec2};
use itertools::Itertools;

use crate::model::{Facet, Place, Plan, Selector, Ship};
use crate::ui::form;
use crate::wording::{one_line, sentence};

/// With more values than this, a facet's are chosen from a list.
const MOST_CHIPS: usize = 9;
const MOST_LISTED: usize = 500;
const CELL: Vec2 = vec2(44.0, 19.0);

/// `whose` tells the controls of two pickers apart.
pub(super) fn cargo(ui: &mut Ui, whose: &str, plan: &Plan, selector: &mut Selector) {
    for facet in Facet::ALL {
        let all = facet.values(plan);
        let chosen = selector.values(facet).take(MOST_LISTED).cloned().collect_vec();
        if all.is_empty() && chosen.is_empty() {
            continue;
        }
        ui.label(RichText::new(facet.name()).weak().size(12.0));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            let offered = all.iter().copied().filter(|_| all.len() <= MOST_CHIPS);
            for value in offered.chain(chosen.iter().map(String::as_str)).unique_by(|value| value.to_lowercase()) {
                let is_on = selector.lists(facet, value);
                let chip = ui.add(Button::new(RichText::new(one_line(value)).size(12.5)).selected(is_on));
                if form::named(chip, &format!("{whose}, {}: {value}", facet.name().to_lowercase())).clicked() {
                    if is_on { selector.remove(facet, value) } else { selector.add(facet, value.into()) }
                }
            }
            if all.len() > MOST_CHIPS {
                let options = all.iter().take(MOST_LISTED).map(|&value| (Some(value), one_line(value)));
                let (mut added, name) = (None, format!("{whose}: add a {}", facet.name().to_lowercase()));
                form::choose(ui, &name, &mut added, [(None, "Add…".to_owned())].into_iter().chain(options));
                added.into_iter().for_each(|value| selector.add(facet, value.into()));
            }
        });
    }
}

/// The ship's decks by her holds, from aft. Shift + click takes every deck from the one that was chosen last.
pub(super) fn places(ui: &mut Ui, ship: &Ship, places: &mut Vec<Place>) {
    ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
    ui.spacing_mut().interact_size.y = CELL.y;
    ui.spacing_mut().button_padding = vec2(4.0, 0.0);
    let mut removed = None;
    for (index, area) in places.iter().enumerate().filter(|(_, place)| place.outline.is_some()) {
        let chip = Button::new(sentence(Place::describe(std::slice::from_ref(area)))).selected(true);
        removed = removed.or(ui.add(chip).clicked().then_some(index));
    }
    removed.into_iter().for_each(|index| drop(places.remove(index)));

    let decks = ship.decks_from_top().into_iter().map(|deck| &ship.decks[deck]).collect_vec();
    let holds = ship.holds.iter().sorted_by(|a, b| a.from.total_cmp(&b.from)).collect_vec();
    for (row, deck) in decks.iter().enumerate() {
        ui.horizontal(|ui| {
            let whole = Place::deck(&deck.id);
            let button =
                Button::new(format!("Deck {}", one_line(&deck.id))).selected(places.contains(&whole)).truncate();
            if form::named(ui.add_sized(vec2(104.0, CELL.y), button), &format!("All of deck {}", deck.id)).clicked() {
                let last = places.last().and_then(|last| decks.iter().position(|deck| deck.id == last.deck));
                let from = last.filter(|_| ui.input(|input| input.modifiers.shift)).unwrap_or(row);
                let adds = from != row || !places.contains(&whole);
                for deck in &decks[from.min(row)..=from.max(row)] {
                    places.retain(|place| place.deck != deck.id);
                    places.extend(adds.then(|| Place::deck(&deck.id)));
                }
            }
            for hold in &holds {
                let (part, extent) = (Place { hold: Some(hold.id.clone()), ..whole.clone() }, deck.outline.bounds());
                let is_there = hold.to > extent.min.x && hold.from < extent.max.x;
                let is_on = places.contains(&whole) || places.contains(&part);
                let button = Button::new(RichText::new(one_line(&hold.id)).small()).selected(is_on).min_size(CELL);
                if form::named(ui.add_visible(is_there, button), &format!("Hold {} of deck {}", hold.id, deck.id))
                    .clicked()
                {
                    let was_listed = places.contains(&part);
                    places.retain(|place| *place != whole && *place != part);
                    places.extend((!was_listed).then_some(part));
                }
            }
        });
    }
}
