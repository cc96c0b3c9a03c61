<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-heddle-document">
    <comment>Heddle document</comment>
    <sub-class-of type="application/json"/>
    <icon name="heddle"/>
    <glob pattern="*.heddle"/>
  </mime-type>
  <mime-type type="application/x-heddle-recording">
    <comment>Heddle recording</comment>
    <icon name="heddle"/>
    <magic>
      <match type="string" offset="0" value="\x89HREC\r\n"/>
    </magic>
    <glob pattern="*.hrec"/>
  </mime-type>
</mime-info>
