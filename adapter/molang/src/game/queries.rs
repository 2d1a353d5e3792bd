//! The queries that GeckoLib registers.

use crate::Dialect;

/// What kind of thing a query can be asked of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Anything,
    Entity,
    Block,
    Item,
}

const GECKOLIB: [(Subject, &str); 4] = [
    (
        Subject::Anything,
        "actor_count anim_time cardinal_player_facing controller_speed day frame_alpha has_cape \
         is_first_person life_time moon_brightness moon_phase player_level time_of_day time_stamp",
    ),
    (
        Subject::Entity,
        "blocking body_x_rotation body_y_rotation can_climb can_fly can_swim can_walk cardinal_facing \
         cardinal_facing_2d death_ticks distance_from_camera equipment_count get_actor_info_id ground_speed \
         has_collision has_gravity has_head_gear has_owner has_player_rider has_rider head_x_rotation \
         head_y_rotation health hurt_time invulnerable_ticks is_alive is_angry is_baby is_breathing \
         is_fire_immune is_in_contact_with_water is_in_lava is_in_water is_in_water_or_rain is_invisible \
         is_leashed is_moving is_on_fire is_on_ground is_riding is_saddled is_silent is_sleeping is_sneaking \
         is_sprinting is_swimming is_using_item is_wall_climbing main_hand_item_max_duration \
         main_hand_item_use_duration max_health movement_direction rider_body_x_rotation \
         rider_body_y_rotation rider_head_x_rotation rider_head_y_rotation scale sleep_rotation \
         vertical_speed yaw_speed",
    ),
    (Subject::Block, "block_state"),
    (Subject::Item, "is_enchanted is_stackable item_max_use_duration max_durability remaining_durability"),
];

const MCLIB: [(Subject, &str); 2] = [
    (Subject::Anything, "actor_count anim_time controller_speed life_time moon_phase time_of_day"),
    (
        Subject::Entity,
        "distance_from_camera ground_speed health is_in_water is_in_water_or_rain is_on_fire is_on_ground \
         max_health yaw_speed",
    ),
];

impl Dialect {
    /// Each query's name, without `query.`.
    pub fn queries(self) -> impl Iterator<Item = (&'static str, Subject)> {
        let (shared, own): (&[_], _) = match self {
            Self::GeckoLib4 => (&GECKOLIB, "is_powered"),
            Self::GeckoLib5 => (&GECKOLIB, "limb_swing limb_swing_amount"),
            Self::Mclib => (&MCLIB, ""),
        };
        let lists = shared.iter().copied().chain([(Subject::Entity, own)]);
        lists.flat_map(|(subject, names)| names.split_ascii_whitespace().map(move |name| (name, subject)))
    }

    /// What the query of this full name applies to, if the game has it.
    pub fn query(self, name: &str) -> Option<Subject> {
        let key = name.strip_prefix("query.")?;
        self.queries().find(|(known, _)| *known == key).map(|(_, subject)| subject)
    }
}
