<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology">
  <renderer-v2 type="categorizedSymbol" attr="class">
    <categories>
      <category value="fields" label="fields" symbol="0" render="true"/>
      <category value="forest" label="forest" symbol="1" render="true"/>
      <category value="town" label="town" symbol="2" render="true"/>
      <category value="water" label="water" symbol="3" render="true"/>
    </categories>
    <symbols>
      <symbol name="0" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map"><Option name="color" type="QString" value="242,212,61,255"/></Option>
        </layer>
      </symbol>
      <symbol name="1" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map"><Option name="color" type="QString" value="46,158,79,255"/></Option>
        </layer>
      </symbol>
      <symbol name="2" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map"><Option name="color" type="QString" value="214,47,58,255"/></Option>
        </layer>
      </symbol>
      <symbol name="3" type="marker" alpha="1">
        <layer class="SimpleMarker" enabled="1">
          <Option type="Map"><Option name="color" type="QString" value="47,126,216,255"/></Option>
        </layer>
      </symbol>
    </symbols>
  </renderer-v2>
</qgis>
