"""Each language's function words.

Those before the bar are the core: a child needs them for any sentence at all. Auxiliary verbs are
listed by their lemmas.
"""

# Everything that the paper's tagging would not call a noun, verb, adjective or adverb.
ENGLISH = """
a an the this that these those each every some any no all both another i me my mine myself you
your yours yourself yourselves he him his himself she her hers herself it its itself we us our
ours ourselves they them their theirs themselves who whose which what when where why how somebody
someone something anybody anyone anything nobody none nothing everybody everyone everything be
have do can could may might must shall should will would not there and or but if because while
until as than so about after at before behind by down for from in into near of off on onto out
over through to under up with without one two three four five six seven eight nine ten oh yes
okay ok nor neither either whom such yet since though although unless whether above across against
along among around below beneath beside between during towards toward upon within
|
oneself thou thee thy thine thyself ye ya em whoever whomever whatever whichever whenever wherever
ought whilst whereas till lest amid amidst amongst besides beyond despite except per throughout
underneath unto versus via eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion ah
aha eh er erm um uh hm hmm mm mhm mm-hm uh-huh huh ooh yeah yep nope
"""

ITALIAN = """
il lo la i gli le un uno una di a da in con su per tra fra del dello della dei degli delle al allo
alla ai agli alle dal dallo dalla dai dagli dalle nel nello nella nei negli nelle sul sullo sulla
sui sugli sulle col io tu lui lei noi voi loro me te sé mi ti si ci vi li ne ce ve se glielo gliela
glieli gliele gliene mio tuo suo nostro vostro questo quello che chi cui quale quanto cosa come
dove quando perché ogni tutto qualche qualcuno qualcosa nessuno niente nulla altro alcuno stesso
e o ma però anche né mentre poi così non no sì più meno molto poco tanto qui qua lì là sopra sotto
dentro fuori senza verso contro dopo prima fino dietro davanti essere avere stare potere dovere
volere due tre quattro cinque sette otto nove dieci oh ah ok
|
egli ella esso essa essi esse ciò colui colei coloro costui codesto ciascuno ognuno chiunque
qualunque qualsiasi tale proprio oppure ovvero ossia sebbene benché affinché poiché siccome finché
purché qualora tuttavia dunque quindi perciò pertanto eppure anzi cioè nonché neanche nemmeno
neppure durante presso oltre entro attraverso tramite mediante nonostante malgrado eccetto undici
dodici tredici quattordici quindici sedici diciassette diciotto diciannove venti trenta quaranta
cinquanta sessanta settanta ottanta novanta cento mille milione miliardo eh ehi ahi beh mah boh
"""

GERMAN = """
der die das den dem des ein kein ich du er sie es wir ihr mich dich sich uns euch mir dir ihm ihn
ihnen man mein dein sein unser euer dieser jeder alle etwas nichts jemand niemand wer wen wem was
welcher wo wann warum wie wohin woher und oder aber denn doch sondern dass weil wenn ob als bis
damit während bevor nachdem so auch nur noch schon da dann hier dort nicht nein ja an auf aus bei
durch für gegen hinter in mit nach neben ohne seit über um unter von vor zu zwischen am ans aufs
beim im ins vom zum zur ab hin her haben werden können müssen dürfen sollen wollen mögen eins zwei
drei vier fünf sechs sieben acht neun zehn oh ach okay beide selbst dabei dafür daran darauf darum
davon dazu
|
dessen deren jener solcher mancher einige mehrere derselbe derjenige einander irgendein wessen
weshalb wieso obwohl obgleich falls sobald solange sofern indem sodass sowie sowohl weder entweder
jedoch dennoch trotzdem deshalb deswegen daher also zwar außer trotz wegen statt anstatt gegenüber
entlang innerhalb außerhalb gemäß mittels bezüglich hinsichtlich per pro elf zwölf dreizehn
vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig
siebzig achtzig neunzig hundert tausend million milliarde ah äh hm na tja
"""

FRENCH = """
le la les un une des du de au aux à en dans sur sous avec sans pour par chez vers entre contre
avant après devant derrière depuis pendant jusque je tu il elle on nous vous ils elles me te se moi
toi lui eux leur y mon ma mes ton ta tes son sa ses notre nos votre vos leurs ce cet cette ces ça
cela ceci celui celle ceux celles qui que quoi où quand comment pourquoi combien quel dont chaque
tout quelque quelqu'un rien autre même aucun chacun et ou mais donc car ni si comme parce puis
alors aussi ne pas plus non oui très ici là là-bas celui-ci celui-là celle-ci celle-là peut-être
voici voilà être avoir pouvoir devoir vouloir falloir
deux trois quatre cinq six sept huit neuf dix oh ah
|
soi mien tien sien nôtre vôtre lequel duquel auquel tel plusieurs quiconque autrui or lorsque
puisque quoique tandis afin cependant pourtant toutefois néanmoins sinon dès parmi selon malgré
sauf envers durant hors outre via onze douze treize quatorze quinze seize vingt trente quarante
cinquante soixante cent mille million milliard eh hé euh hein bah ben ouais ok
"""

SPANISH = """
el la los las lo un una unos unas uno al del a de en con sin por para desde hasta hacia entre sobre
contra yo tú él ella nosotros vosotros ellos ellas usted me te se nos os le les mí ti conmigo
contigo mi tu su mío tuyo suyo nuestro vuestro este ese aquel esto eso aquello que qué quien quién
cual cuál cuando cuándo donde dónde adonde adónde
como cómo cuánto porque cada todo otro mismo algo alguien
alguno nada nadie ninguno y e o u pero ni si pues mientras aunque también no sí muy más menos mucho
poco tan ya así aquí ahí allí antes después ser estar haber poder deber dos tres cuatro cinco seis
siete ocho nueve diez oh ay ah
|
ello vos consigo cuyo cuanto cualquiera ambos varios tal demás sino tampoco ante tras según durante
mediante excepto once doce trece catorce quince dieciséis diecisiete dieciocho diecinueve veinte
treinta cuarenta cincuenta sesenta setenta ochenta noventa cien ciento mil millón eh uy ok
"""

DUTCH = """
de het een ik jij je u hij zij ze wij we jullie mij me jou hem haar ons hen hun zich mijn jouw uw
deze die dit dat wie wat welk waar wanneer waarom hoe elk ieder alle alles iets niets iemand
niemand iedereen geen en of maar want dus omdat als dan toen terwijl tot ook nog al zo niet nee ja
er hier daar aan achter bij door in met na naar naast om onder op over te tegen tussen uit van voor
zonder boven af mee toe zijn hebben worden zullen kunnen moeten mogen willen één twee drie vier
vijf zes zeven acht negen tien oh o oké zelf
|
men gij ge zichzelf elkaar degene hetgeen wiens zulk sommige enige beide menig hoewel ofschoon
zodat zodra doordat nadat voordat totdat tenzij mits indien noch doch echter sinds tijdens volgens
wegens vanaf vanuit binnen buiten langs behalve ondanks via per ten ter elf twaalf dertien veertien
vijftien zestien zeventien achttien negentien twintig dertig veertig vijftig zestig zeventig
tachtig negentig honderd duizend miljoen miljard ach ah eh hé hè
"""
