"""Names, slurs and obscenities, which are kept out of stimuli unless asked for.

The lists are model-labelled. They lean towards leaving a word out, so some have an innocent sense
too, and no list is complete.
"""

import polars as pl

from lexage.data import bundled, has_bundled
from lexage.language.dictionary import headwords

MOSTLY_CAPITALISED, ALWAYS_CAPITALISED = 0.7, 0.9
RUDE = "a rude or hurtful word"  # as the glossary defines WordNet's slurs and obscenities

# Each language's words, and a pattern for those that are made from some of them.
_RUDE_WORDS = {
    "en": (
        """abo arse ass bimbo bitch blowjob bollock bollocks boner boob bugger bulldyke chinaman
        clit cock coon cripple cum dick dildo douche douchebag fairy fanny golliwog golliwogg
        gook goy guido gyp gypsy harlot hebe hermaphrodite ho homo hooker hottentot hussy injun
        jackass jap jewess jizz kaffir lesbo mick midget mong mongol mongolism mongoloid moron
        mulatto negress negro negroid nip octoroon paki pansy pikey piss poofter prick quadroon
        queer quim rape raghead redneck retard retardate retarded sambo schizo sissy skank slag
        sod sodomite spastic spaz spic spook squaw tit titty towelhead tranny twat wench""",
        "fuck|shit|cunt|^nigg[ae]|whore|^slut|^wank|faggot|bitch|^cocksuck|asshole|^porn|^piss",
    ),
    "it": (
        """baldracca bastardo battona cagare checca cornuto cretino crucco culattone culo deficiente
        fica figa finocchio fottere fottuto frocio handicappato idiota imbecille inculare
        marchetta mignotta minchia minchione minorato mongoloide muso negra negro pompino
        polentone ricchione ritardato sborra scopare sega spastico stupro terrone tetta troia
        vaffanculo zingara zingaro zoccola""",
        "cazz|^merd|stronz|puttan|coglion",
    ),
    "de": (
        """bastard bimbo bumsen hure idiot itaker kacke kacken kanake krüppel missgeburt mohr mongo
        möse muschi nutte pimmel pisse pissen polacke schickse schlampe schlitzauge schwanz
        schwuchtel spast spasti titte transe tunte untermensch vergewaltigung vögeln""",
        "^fick|gefickt|verfick|scheiß|scheiss|^arsch|verarsch|fotze|wichs|neger|nigg|zigeuner|huren",
    ),
    "fr": (
        """baiser bamboula bâtard bicot bite boche bougnoule branler branleur catin chatte chier
        chinetoque con connard connasse conne connerie couille couillon cul débile fiotte foutre
        gouine mongolien nègre négresse négro nichon niquer pédale pédé pétasse pisser putain
        pute raton romanichel salaud salopard salope tafiole tapette tarlouze travelo viol
        youpin""",
        "merd|encul",
    ),
    "es": (
        """bastardo bollera boludo cabrón cagada cagar capullo carajo chocho cojón concha coño culo
        follar furcia gitanada hijoputa idiota imbécil joder jodido joto machorra mamada mamón
        marica marimacho mongólico moro negrata pajero panchito pelotudo pendejo perra pinche
        polla puta putada puto ramera retrasado subnormal sudaca teta tortillera verga violación
        zorra""",
        "mierd|maric[oó]n|^ching|gilipoll",
    ),
    "nl": (
        """bastaard debiel eikel flikker godverdomme hoer idioot kankerlijer klote klootzak kut lul
        mietje mof mongool nicht pik poepchinees pot reet roetmop shit slet sloerie smous
        spleetoog stront teef tering tiet trut tyfus verkrachting zandneger""",
        "^neuk|^negers?$|^negerin|^nikker|^hoeren|^kut|zigeuner|fuck",
    ),
}


def has_slurs(lang: str) -> bool:
    return lang in _RUDE_WORDS


def is_slur(words: pl.Series, lang: str) -> pl.Series:
    """For normalised words, whose inflections count too."""
    listed, pattern = _RUDE_WORDS.get(lang, ("", "$^"))
    rude = listed.split()
    if lang == "en":
        keys = bundled("english_definitions").filter(definition=RUDE)["key"]
        rude += keys.str.replace("/.*", "").to_list()
    return words.is_in(rude) | headwords(words, lang).is_in(rude) | words.str.contains(pattern)


def is_name(words: pl.Series, is_entry: pl.Series, lang: str) -> pl.Series:
    """Mostly written with a capital. Other languages' entries have been sifted once already."""

    def capitalised(share: float) -> pl.Series:
        names = bundled("english_names").filter(pl.col("capitalised") >= share)
        return words.is_in(names["form"].implode())

    if lang == "en":
        proper = bundled("wordnet").filter("capitalised")["word"]
        return capitalised(MOSTLY_CAPITALISED) | words.is_in(proper.implode())
    if not has_bundled(f"lemmas/{lang}"):
        return pl.repeat(False, len(words), eager=True)
    names = bundled(f"lemmas/{lang}").filter("is_name")["word"]
    return words.is_in(names.implode()) & (~is_entry | capitalised(ALWAYS_CAPITALISED))
