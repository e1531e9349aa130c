"""Names, slurs and obscenities, which are kept out of stimuli unless asked for.

The lists are model-labelled. They lean towards leaving a word out, so some have an innocent sense
too, and no list is complete.
"""

import polars as pl

from lexage.data import bundled, has_bundled
from lexage.language.dictionary import headwords

MOSTLY_CAPITALISED, ALWAYS_CAPITALISED = 0.5, 0.9
# Entries that are mostly names, though the counts and spelling lists do not show it.
_NAMES = {
    "en": "billy brooks chucky graham hanks ken marge rick shelly sims",
    "it": """alessia cataldo cile cipro giannini giuda lazzaro maremma montepulciano napoleone
        orvieto otranto portogallo taormina trastevere velletri veronica""",
    "de": "hagen jakob konstanz mecklenburg olympia paris rheinland roger",
    "fr": "bill bouddha charlot dan inde mark médoc suède",
    "es": "atocha avellaneda facundo herodes",
    "nl": "bourgogne grietje jack mekka walhalla",
}
RUDE = "a rude or hurtful word"  # as the glossary defines WordNet's slurs and obscenities

# Each language's words, and a pattern for those that are made from some of them.
_RUDE_WORDS = {
    "en": (
        """abo arse ass badass beaner bimbo bitch blowjob bollock bollocks boner boob bugger
        bulldyke butthole chinaman clit cock coon cretin cripple cum cunnilingus damn dick dildo
        douche douchebag dumbass fairy fanny fatso fellatio goddamn goddamned golliwog golliwogg
        gook goy gringo guido gyp gypsy halfbreed harlot hebe hermaphrodite ho homo hooker
        hottentot hussy idiot imbecile injun jackass jap jewess jizz kaffir lesbo masturbate
        masturbation mick midget mong mongol mongolism mongoloid moron mulatto negress negro
        negroid nip octoroon paki pansy peckerwood pikey piss polack poofter prick quadroon
        queer quim raghead rape rapist redneck retard retardate retarded sambo schizo shag sissy
        skank skanky slag smartass sod sodomite sodomize sodomy spastic spaz spic spook squaw
        tit titty tosser towelhead tranny twat wench""",
        "fuck|shit|cunt|^nigg[ae]|whore|^slut|^wank|faggot|bitch|^cocksuck|asshole|^porn|^piss",
    ),
    "it": (
        """bagascia baldracca bastardo battona bocchino cacare cagare checca chiavare cornuto
        cretino crucco culattone culo culone deficiente fanculo fica figa finocchio fottere
        fottuto fregna frocio giudeo handicappato idiota imbecille inculare inculata marchetta
        mignotta minchia minchiata minchione minorato mongolo mongoloide muso negra negretto
        negro pederasta pisciare polentone pompino porno ricchione ritardato sborra sborrare
        scopare sega sfigato sgualdrina spastico stuprare stupratore stupro terrona terrone
        tetta troia troiaio trombare vaffanculo zingara zingaresco zingaro zoccola""",
        "cazz|^merd|stronz|puttan|coglion",
    ),
    "de": (
        """anpissen bastard beschissen bimbo bumsen flittchen homo hure idiot itaker kacke
        kacken kanake krüppel luder missgeburt mohr mongo mulatte muschi möse nazi nutte pimmel
        pisse pissen pisser polacke porno rassenschande schickse schlampe schlitzauge schwanz
        schwuchtel spast spasti titte transe tunte untermensch vergewaltigen vergewaltiger
        vergewaltigung vögeln""",
        "^fick|gefickt|verfick|scheiß|scheiss|^arsch|verarsch|fotze|wichs|neger|nigg|zigeuner|huren",
    ),
    "fr": (
        """baiser baiseur bamboula bicot bite boche bordel bougnoule branler branlette branleur
        bridé bâtard catin chatte chiant chier chieur chinetoque chiotte chleuh con connard
        connasse conne connerie couille couillon couillu cul débile enfoiré fiotte foutre garce
        gouine grognasse lopette mongolien métèque nabot nichon niquer nègre négresse négrier
        négrillon négro pine pisse pisser porno pouffiasse poufiasse putain pute pédale pédé
        pédéraste pétasse raton rital romanichel salaud salopard salope saloperie schleu tafiole
        tantouse tantouze tapette tarlouze teub travelo viol violer violeur youpin zob""",
        "merd|encul",
    ),
    "es": (
        """acojonar bastardo bollera boludo cabronada cabrón cagada cagar cagón capullo carajo
        chocho cojonudo cojón concha conchudo coño culero culo follador follar furcia gabacho
        gitanada guiri hijoputa huevón idiota imbécil joder jodido joto judiada machorra
        malparido mamada mamón marica marimacho mariquita mongoloide mongólico moro mulato
        negrata pajero panchito pelotudo pendejada pendejo perra picha pinche polla porno puta
        putada putear putero puto putón ramera retrasado sarasa subnormal sudaca tarado teta
        tortillera verga violación violador violar zambo zorra""",
        "mierd|maric[oó]n|^ching|gilipoll",
    ),
    "nl": (
        """achterlijk bastaard bosneger debiel del eikel flikker geitenneuker godverdomme hoer
        hoerig homo idioot imbeciel kaffer kankeren kankerlijer klerelijer kloot klootzak klote
        kloten kut lul manwijf mietje mof mongool mulat nicht pijpen pik poepchinees porno pot
        reet roetmop rukker schijt schijten shit slet sloerie smous snol spast spleetoog stront
        teef tering tiet trut tyfus verkrachten verkrachter verkrachting zandneger""",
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

    is_listed = words.is_in(_NAMES.get(lang, "").split())
    if lang == "en":
        proper = bundled("wordnet").filter("capitalised")["word"]
        return is_listed | capitalised(MOSTLY_CAPITALISED) | words.is_in(proper.implode())
    if not has_bundled(f"lemmas/{lang}"):
        return is_listed
    names = bundled(f"lemmas/{lang}").filter("is_name")["word"]
    return is_listed | (
        words.is_in(names.implode()) & (~is_entry | capitalised(ALWAYS_CAPITALISED))
    )
