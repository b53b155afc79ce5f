<?xml version="1.0" encoding="UTF-8"?><quiz><question type="category"><category><text>$course$/top/Kinds</text></category></question><question type="description"><name><text>Intro</text></name><questiontext format="html" ><text><![CDATA[<p>Answer all the questions.</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>0</defaultgrade></question>
<question type="multichoice"><name><text>Heart</text></name><questiontext format="html" ><text><![CDATA[<p>Which organ is shown?</p><p><img src="@@PLUGINFILE@@/organ%201.png" alt=""></p>]]></text><file name="organ 1.png" path="/" encoding="base64">iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEklEQVR4nGP8z4AdMOEQH6QSAM1BAQ/oQeJvAAAAAElFTkSuQmCC</file></questiontext><generalfeedback format="html" ><text><![CDATA[<p>The heart pumps blood.</p>]]></text></generalfeedback><defaultgrade>1</defaultgrade><single>true</single><shuffleanswers>1</shuffleanswers><answernumbering>abc</answernumbering><answer format="html" fraction="100"><text><![CDATA[Heart]]></text></answer><answer format="html" fraction="0"><text><![CDATA[Lung]]></text></answer></question>
<question type="multichoice"><name><text>Lung</text></name><questiontext format="html" ><text><![CDATA[<p>Which organ is shown?</p><p><img src="@@PLUGINFILE@@/organ%201.png" alt=""></p>]]></text><file name="organ 1.png" path="/" encoding="base64">iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAFUlEQVR4nGP8f+A0AzbAhFV00EoAAP4HAppLOXU0AAAAAElFTkSuQmCC</file></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><single>true</single><shuffleanswers>1</shuffleanswers><answernumbering>abc</answernumbering><answer format="html" fraction="0"><text><![CDATA[Heart]]></text></answer><answer format="html" fraction="100"><text><![CDATA[Lung]]></text></answer></question>
<question type="multichoice"><name><text>Picture choices</text></name><questiontext format="html" ><text><![CDATA[<p>Which colour is chlorophyll?</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><single>true</single><shuffleanswers>1</shuffleanswers><answernumbering>abc</answernumbering><answer format="html" fraction="100"><text><![CDATA[<img src="@@PLUGINFILE@@/c.png" alt="">]]></text><file name="c.png" path="/" encoding="base64">iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAE0lEQVR4nGNkaGDACpiwCw9WCQBqCACQJ5at+QAAAABJRU5ErkJggg==</file></answer><answer format="html" fraction="0"><text><![CDATA[<img src="@@PLUGINFILE@@/c.png" alt="">]]></text><file name="c.png" path="/" encoding="base64">iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAFElEQVR4nGNkYPjPgA0wYRUdtBIAy0MBD1YkjLoAAAAASUVORK5CYII=</file></answer><answer format="html" fraction="0"><text><![CDATA[<img src="@@PLUGINFILE@@/c.png" alt="">]]></text><file name="c.png" path="/" encoding="base64">iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAE0lEQVR4nGP8v5QBK2DCLjxYJQBM7gG0qfKk0wAAAABJRU5ErkJggg==</file></answer></question>
<question type="multichoice"><name><text>Commas</text></name><questiontext format="html" ><text><![CDATA[Which of these do plants need?]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>2</defaultgrade><single>false</single><shuffleanswers>1</shuffleanswers><answernumbering>abc</answernumbering><answer format="html" fraction="50"><text><![CDATA[light, water]]></text></answer><answer format="html" fraction="0"><text><![CDATA[water]]></text></answer><answer format="html" fraction="50"><text><![CDATA[minerals]]></text></answer><answer format="html" fraction="-50"><text><![CDATA[light]]></text></answer></question>
<question type="multichoice"><name><text>Suffix</text></name><questiontext format="html" ><text><![CDATA[Which speed is the greatest of these?]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><single>true</single><shuffleanswers>1</shuffleanswers><answernumbering>abc</answernumbering><answer format="html" fraction="0"><text><![CDATA[5 m/s]]></text></answer><answer format="html" fraction="100"><text><![CDATA[15 m/s]]></text></answer><answer format="html" fraction="50"><text><![CDATA[1.5 m/s]]></text></answer></question>
<question type="numerical"><name><text>Short</text></name><questiontext format="html" ><text><![CDATA[2+2=]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><answer format="html" fraction="100"><text><![CDATA[4]]></text><tolerance>0</tolerance></answer></question>
<question type="numerical"><name><text>Unit menu</text></name><questiontext format="html" ><text><![CDATA[<p>A cell is 0.02 mm wide. How wide is it, with its unit?</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><answer format="html" fraction="100"><text><![CDATA[0.02]]></text><tolerance>0.001</tolerance></answer><units><unit><multiplier>1</multiplier><unit_name>mm</unit_name></unit><unit><multiplier>1000</multiplier><unit_name>um</unit_name></unit></units><unitgradingtype>1</unitgradingtype><unitpenalty>0.1</unitpenalty><showunits>2</showunits><unitsleft>0</unitsleft></question>
<question type="shortanswer"><name><text>Inline</text></name><questiontext format="html" ><text><![CDATA[<p>Plants make _____ in their leaves.</p><p><img src="http://127.0.0.1:8451/leaf.png" alt="A leaf"></p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><usecase>0</usecase><answer format="html" fraction="100"><text><![CDATA[glucose]]></text></answer><answer format="html" fraction="50"><text><![CDATA[sugar*]]></text></answer></question>
<question type="cloze"><name><text>Every blank</text></name><questiontext format="html" ><text><![CDATA[<p>Energy is measured in {1:MCV:=joules~newtons} and force in {1:MCHS:joules~=newtons}. Stores: {2:MR:=kinetic~=thermal~speed}. g is {1:NM:=9.8:0.1} and the unit of power is the {1:SA:=watt#Yes: well done~*#No}. Mass is in {1:MCS:=kg~N~J}.</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade></question>
<question type="ordering"><name><text>Order</text></name><questiontext format="html" ><text><![CDATA[<p>Put the food chain in order.</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><layouttype>VERTICAL</layouttype><selecttype>ALL</selecttype><selectcount>3</selectcount><gradingtype>ABSOLUTE_POSITION</gradingtype><showgrading>SHOW</showgrading><shownumcorrect>1</shownumcorrect><hint format='html'><text>Start with the producer.</text></hint><numberingstyle>none</numberingstyle><answer format="html" fraction="1"><text><![CDATA[grass]]></text></answer><answer format="html" fraction="2"><text><![CDATA[grasshopper]]></text></answer><answer format="html" fraction="3"><text><![CDATA[shrew]]></text></answer></question>
<question type="calculatedmulti"><name><text>Calculated choice</text></name><questiontext format="html" ><text><![CDATA[<p>A cart rolls {d} m in {t} s on 4 wheels. What is its speed?</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><synchronize>0</synchronize><single>true</single><shuffleanswers>1</shuffleanswers><answernumbering>abc</answernumbering><answer fraction="100"><text>{={d}/{t}} m/s</text><tolerance>0.01</tolerance><tolerancetype>1</tolerancetype><correctanswerformat>1</correctanswerformat><correctanswerlength>1</correctanswerlength><feedback><text></text></feedback></answer><answer fraction="0"><text>{={d}*{t}} m/s</text><tolerance>0.01</tolerance><tolerancetype>1</tolerancetype><correctanswerformat>1</correctanswerformat><correctanswerlength>1</correctanswerlength><feedback><text></text></feedback></answer><dataset_definitions>
<dataset_definition>
    <status><text>private</text>
</status>
    <name><text>d</text>
</name>
    <type>calculated</type>
    <distribution><text>uniform</text>
</distribution>
    <minimum><text>1</text>
</minimum>
    <maximum><text>900</text>
</maximum>
    <decimals><text>0</text>
</decimals>
    <itemcount>5</itemcount>
    <dataset_items>
        <dataset_item>
           <number>1</number>
           <value>400</value>
        </dataset_item>
        <dataset_item>
           <number>2</number>
           <value>300</value>
        </dataset_item>
        <dataset_item>
           <number>3</number>
           <value>800</value>
        </dataset_item>
        <dataset_item>
           <number>4</number>
           <value>150</value>
        </dataset_item>
        <dataset_item>
           <number>5</number>
           <value>620</value>
        </dataset_item>
    </dataset_items>
    <number_of_items>5</number_of_items>
</dataset_definition>
<dataset_definition>
    <status><text>private</text>
</status>
    <name><text>t</text>
</name>
    <type>calculated</type>
    <distribution><text>uniform</text>
</distribution>
    <minimum><text>1</text>
</minimum>
    <maximum><text>900</text>
</maximum>
    <decimals><text>0</text>
</decimals>
    <itemcount>5</itemcount>
    <dataset_items>
        <dataset_item>
           <number>1</number>
           <value>80</value>
        </dataset_item>
        <dataset_item>
           <number>2</number>
           <value>70</value>
        </dataset_item>
        <dataset_item>
           <number>3</number>
           <value>190</value>
        </dataset_item>
        <dataset_item>
           <number>4</number>
           <value>20</value>
        </dataset_item>
        <dataset_item>
           <number>5</number>
           <value>110</value>
        </dataset_item>
    </dataset_items>
    <number_of_items>5</number_of_items>
</dataset_definition>
</dataset_definitions></question>
<question type="ddimageortext"><name><text>Drag onto picture</text></name><questiontext format="html" ><text><![CDATA[<p>Label the parts of the leaf.</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><file name="bg.png" encoding="base64">iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAFUlEQVR4nGP8//8/AzbAhFV00EoAAFbUAw037MyjAAAAAElFTkSuQmCC</file><drag><no>1</no><text>stoma</text><draggroup>1</draggroup></drag><drop><text></text><no>1</no><choice>1</choice><xleft>1</xleft><ytop>1</ytop></drop><drag><no>2</no><text>vein</text><draggroup>1</draggroup></drag><drop><text></text><no>2</no><choice>2</choice><xleft>1</xleft><ytop>2</ytop></drop></question>
<question type="truefalse"><name><text>True</text></name><questiontext format="html" ><text><![CDATA[<p>Enzymes are proteins.</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><answer fraction="100"><text>true</text></answer><answer fraction="0"><text>false</text></answer></question>
<question type="matching"><name><text>Match</text></name><questiontext format="html" ><text><![CDATA[<p>Match each quantity to its unit.</p>]]></text></questiontext><generalfeedback format="html" ><text><![CDATA[]]></text></generalfeedback><defaultgrade>1</defaultgrade><shuffleanswers>1</shuffleanswers><subquestion format="html" ><text><![CDATA[<p>Force, or weight</p>]]></text><answer><text>N</text></answer></subquestion><subquestion format="html" ><text><![CDATA[Moment]]></text><answer><text>N m</text></answer></subquestion><subquestion format="html" ><text><![CDATA[Speed]]></text><answer><text>m/s, at times km/h</text></answer></subquestion><subquestion format="html" ><text><![CDATA[]]></text><answer><text>J</text></answer></subquestion></question></quiz>