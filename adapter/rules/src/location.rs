//! What kind of file something is, and whether it lies where the game looks for that kind.

use bbmcp_formats::assets::without_ending;

use crate::{
    Check, Game, Profile, Report, Version, json,
    report::{At, Effect, quote},
};

/// From here on GeckoLib looks below `geckolib/`.
const NEW_FOLDERS: Version = Version(1, 21, 5);
/// Each with whether it is one of the new ones.
const GECKOLIB_FOLDERS: [(&str, Kind, bool); 4] = [
    ("geo/", Kind::Geometry, false),
    ("animations/", Kind::Animations, false),
    ("geckolib/models/", Kind::Geometry, true),
    ("geckolib/animations/", Kind::Animations, true),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Geometry,
    Animations,
    JavaModel,
    TextureMetadata,
    Glowmask,
}

impl Kind {
    pub fn is_geckolib(self) -> bool {
        matches!(self, Self::Geometry | Self::Animations)
    }

    /// By the ending alone.
    pub fn of_name(name: &str) -> Option<Self> {
        let endings = [
            (".geo.json", Self::Geometry),
            (".animation.json", Self::Animations),
            (".animations.json", Self::Animations),
            (".png.mcmeta", Self::TextureMetadata),
            ("_glowmask.png", Self::Glowmask),
        ];
        endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, kind)| kind)
    }

    /// By the keys of the root or, if the text is no JSON, by the keys that it mentions.
    pub fn of_content(text: &str) -> Option<Self> {
        let root = json::read(text, Game::default(), &mut Report::default());
        let has = |key: &str| {
            root.as_ref().map_or_else(|| text.contains(&format!("\"{key}\"")), |root| root.get(key).is_some())
        };
        let is_old_geometry =
            root.iter().flat_map(json::Node::members).any(|member| member.key.starts_with("geometry."));
        match () {
            () if has("minecraft:geometry") || is_old_geometry => Some(Self::Geometry),
            () if has("animations") => Some(Self::Animations),
            // Advancements have a parent and a display too.
            () if ["elements", "parent", "textures", "display"].into_iter().any(has) && !has("criteria") => {
                Some(Self::JavaModel)
            }
            () => None,
        }
    }
}

/// Whether the game takes this as a namespace or a path.
pub fn is_resource_path(path: &str) -> bool {
    path.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-' | b'.' | b'/'))
}

/// A file below `assets/`.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    pub namespace: &'a str,
    /// Below the namespace.
    pub path: &'a str,
}

impl<'a> Location<'a> {
    /// From a path such as `mymod/geo/a.geo.json`.
    pub fn new(path: &'a str) -> Option<Self> {
        path.split_once('/').map(|(namespace, path)| Self { namespace, path })
    }

    /// From an absolute path, with `/`.
    pub fn of(path: &'a str) -> Option<Self> {
        Self::new(Self::split(path)?.1)
    }

    /// Splits an absolute path, with `/`, after its nearest `assets` folder.
    pub fn split(path: &'a str) -> Option<(&'a str, &'a str)> {
        const ASSETS: &str = "/assets/";
        let mut places = path
            .rmatch_indices(ASSETS)
            .map(|(start, _)| (&path[..start + ASSETS.len() - 1], &path[start + ASSETS.len()..]));
        // A folder of models may itself be called assets.
        let is_game_folder = |inner: &str| {
            Location::new(inner)
                .is_some_and(|place| place.folder().is_some() || place.path.starts_with("models/"))
        };
        places
            .clone()
            .find(|(_, inner)| is_game_folder(inner))
            .or_else(|| places.find(|(_, inner)| inner.contains('/')))
    }

    fn folder(self) -> Option<(&'static str, Kind, bool)> {
        GECKOLIB_FOLDERS.into_iter().find(|(folder, ..)| self.path.starts_with(folder))
    }

    /// By ending, or else by folder.
    pub fn kind(self) -> Option<Kind> {
        let by_folder = self
            .folder()
            .map(|(_, kind, _)| kind)
            .or(self.path.starts_with("models/").then_some(Kind::JavaModel));
        Kind::of_name(self.path).or(by_folder.filter(|_| self.path.ends_with(".json")))
    }

    /// What a model, its animations and its texture have in common: `entity/bat`.
    pub fn stem(self) -> &'a str {
        let path = self.folder().map_or_else(
            || self.path.strip_prefix("textures/").unwrap_or(self.path),
            |(folder, ..)| &self.path[folder.len()..],
        );
        without_ending(path)
    }

    /// Whether it lies in one of the folders below `geckolib/`.
    pub fn is_new_layout(self) -> bool {
        self.folder().is_some_and(|(.., new)| new)
    }

    /// With nothing said about the game, a file in GeckoLib 5's folders is taken to be for GeckoLib 5.
    pub fn game(self, game: Game) -> Game {
        if game == Game::default() && self.is_new_layout() {
            Game { profile: Some(Profile::Gl5), ..game }
        } else {
            game
        }
    }

    /// `namesake` is another file that GeckoLib 5 would give the same id.
    pub fn check(self, kind: Kind, game: Game, namesake: Option<&str>) -> Report {
        let mut report = Report::new("The game refuses the file, which can fail the resource reload.");
        let (at, wrong) = (At::default(), (Check::FileLocation, Effect::Wrong));
        if !is_resource_path(self.namespace) || !is_resource_path(self.path) {
            report.add(
                wrong,
                at,
                "The path has characters that the game does not allow, so it never loads the file.",
                "Use only a-z, 0-9, _, - and . in it.",
            );
        }
        if !kind.is_geckolib() {
            return report;
        }
        let wants_new = game.version.map_or(game.is_gl5(), |version| version >= NEW_FOLDERS);
        let wanted = GECKOLIB_FOLDERS
            .into_iter()
            .find(|(_, own, new)| *own == kind && *new == wants_new)
            .map_or("", |(folder, ..)| folder);
        let repair = format!("Move it into {}.", quote(&format!("assets/{}/{wanted}", self.namespace)));
        match self.folder() {
            None => report.add(
                wrong,
                at,
                "GeckoLib does not look in this folder, so it never finds the file.",
                repair,
            ),
            Some((folder, expected, _)) if expected != kind => {
                let what = if kind == Kind::Geometry { "A model" } else { "An animation file" };
                report.add(
                    (Check::FileLocation, Effect::Rejected),
                    at,
                    format!("{what} lies in {folder}."),
                    repair,
                );
            }
            // GeckoLib 5.1 to 5.3 have the new folders and the old loader.
            Some((.., true)) if game.version.is_none() && game.profile() == Profile::Gl4 => {
                report.warn(
                    Check::FileLocation,
                    at,
                    format!("GeckoLib looks in geckolib/ only from Minecraft {NEW_FOLDERS}."),
                    format!("Name the Minecraft version. For an earlier one: {repair}"),
                );
            }
            Some((folder, _, new)) if new != wants_new => {
                let when = if new { "from" } else { "before" };
                report.add(wrong, at, format!("GeckoLib looks in {folder} only {when} Minecraft {NEW_FOLDERS}, so it never finds the file."), repair);
            }
            Some((.., false)) if Kind::of_name(self.path).is_none() && game.profile() == Profile::Gl4 => {
                let ending = if kind == Kind::Geometry { ".geo.json" } else { ".animation.json" };
                report.warn(
                    Check::FileLocation,
                    at,
                    "GeckoLib 4 loads the file, and logs a warning about its name.",
                    format!("End it with {ending}."),
                );
            }
            Some(_) => {}
        }
        if let Some(namesake) = namesake.filter(|_| self.is_new_layout()) {
            report.add(
                wrong,
                at,
                format!("{} gets the same id, which fails the resource reload.", quote(namesake)),
                "Rename or remove one of them.",
            );
        }
        report
    }
}

impl Report {
    /// For a file that the game could not read either. `cause` continues a sentence.
    pub fn unreadable(cause: &str) -> Self {
        let mut report = Self::default();
        let problem = format!("The file cannot be read: {cause}.");
        report.add(
            (Check::FileUnreadable, Effect::Rejected),
            At::default(),
            problem,
            "Correct that, or remove the file.",
        );
        report
    }

    /// All that can be said of a file of no known kind: whether it is JSON.
    pub fn of_unknown_kind(text: &str, game: Game) -> Self {
        let mut report = Self::default();
        if json::read(text, game, &mut report).is_some() {
            let problem = "Neither the file's name nor its keys say that it is a model or an animation, so only its JSON was checked.";
            report.warn(
                Check::FileUnreadable,
                At::default(),
                problem,
                "End its name with .geo.json or .animation.json, or leave it out.",
            );
        }
        report
    }
}
